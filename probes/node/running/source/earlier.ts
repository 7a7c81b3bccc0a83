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
  // Of two declarations of one name, the nearer hides the other.
  const hidden = new Set(settled);
  const open = before.filter((node) => declaredBy(node).every((name) => !hidden.has(name) && hidden.add(name)));
  const found = new Set<Node>();
  // A statement that is kept may bring in another name for the same object, so this goes on until none is added.
  for (let count = -1; count < found.size; ) {
    count = found.size;
    for (const node of open.filter((each) => !found.has(each))) {
      if (![...declaredBy(node), ...changedBy(node, own)].some((name) => needed.has(name) && !settled.has(name)))
        continue;
      found.add(node);
      for (const name of namesIn(node)) needed.add(name);
    }
  }
  return open.filter((node) => found.has(node)).reverse();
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

/** What it sets, and those of the function's `own` variables that it may change, hand on or give another name. */
function changedBy(root: Node, own: Set<string>): string[] {
  const names: (string | undefined)[] = [];
  walk(root, (node) => {
    const target = node.type === 'AssignmentExpression' ? node.left : node.type === 'UpdateExpression' && node.argument;
    const isCalled = isCall(node) && rootName(node.callee) !== 'console';
    const given =
      node.type === 'VariableDeclarator'
        ? node.init
        : 'right' in node && 'left' in node && !/(Binary|Logical)/.test(node.type) && node.right;
    const reached = [
      ...(isCalled ? [node.callee, ...node.arguments] : []),
      ...(given ? [given] : []),
      ...(target ? [target] : []),
    ];
    if (target) names.push(placeOf(target), ...boundIn(target).map(({ name }) => name));
    names.push(...reached.map(rootName).filter((name) => own.has(name ?? '')));
    return node === root ? node.type !== 'FunctionDeclaration' : !isFunction(node) || !declaredBy(root).length;
  });
  return names.filter((name) => name !== undefined);
}

const placeOf = (target: Node) => dottedName(target) ?? (isMember(target) ? dottedName(target.object) : undefined);
