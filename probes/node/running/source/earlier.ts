import {
  ancestorsOf,
  boundIn,
  declaredBy,
  dottedName,
  endOf,
  isCall,
  isFunction,
  isMember,
  type Node,
  rootName,
  startOf,
  walk,
} from './ast';
import { statementsOf } from './selection';
import { isModuleWrapper } from './units';

/** The statements above a selection, in its function, that give it its values. A `pinned` name has its own already. */
export function earlierStatements(selected: Node[], pinned: string[]): Node[] {
  const [first] = selected;
  const around = first ? ancestorsOf(first) : [];
  const owner = around.find(isFunction);
  if (!first || !owner || isModuleWrapper(owner)) return [];
  const levels = around.slice(0, around.indexOf(owner));
  const before = levels.flatMap((level) =>
    (statementsOf(level) ?? []).filter((each) => endOf(each) <= startOf(first)).reverse(),
  );
  const own = new Set(before.flatMap(declaredBy));
  // The variable of a loop around the selection hides any earlier one of its name.
  const heads = levels.flatMap((level) =>
    'left' in level && level.left.type === 'VariableDeclaration' ? level.left.declarations : [],
  );
  const settled = new Set([
    ...pinned,
    ...selected.flatMap(declaredBy),
    ...heads.flatMap(({ id }) => boundIn(id).map(({ name }) => name)),
  ]);
  const needed = new Set(selected.flatMap(namesIn));
  const found: Node[] = [];
  for (const node of before) {
    const declared = declaredBy(node);
    if (declared.some((name) => settled.has(name))) continue;
    if (![...declared, ...changedBy(node, own)].some((name) => needed.has(name) && !settled.has(name))) continue;
    found.unshift(node);
    for (const name of declared) settled.add(name);
    for (const name of namesIn(node)) needed.add(name);
  }
  return found;
}

/** Names, and members of names such as `this.total`. */
function namesIn(root: Node): string[] {
  const names: string[] = [];
  walk(root, (node) => {
    const name = node.type === 'JSXIdentifier' ? node.name : dottedName(node);
    if (!name) return true;
    names.push(...name.split('.').map((_, at, steps) => steps.slice(0, at + 1).join('.')));
    return false;
  });
  return names;
}

/** Calling a method counts only on the function's own variables, which is how they are filled. */
function changedBy(root: Node, own: Set<string>): string[] {
  const names: (string | undefined)[] = [];
  walk(root, (node) => {
    const target = node.type === 'AssignmentExpression' ? node.left : node.type === 'UpdateExpression' && node.argument;
    const call = node.type === 'ExpressionStatement' && isCall(node.expression) ? node.expression : undefined;
    const owner = call && isMember(call.callee) ? rootName(call.callee) : undefined;
    if (target) names.push(placeOf(target), ...boundIn(target).map(({ name }) => name));
    if (owner && own.has(owner)) names.push(owner);
    return node === root ? node.type !== 'FunctionDeclaration' : !isFunction(node) || !declaredBy(root).length;
  });
  return names.filter((name) => name !== undefined);
}

const placeOf = (target: Node) => dottedName(target) ?? (isMember(target) ? dottedName(target.object) : undefined);
