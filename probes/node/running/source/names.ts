import {
  ancestorsOf,
  dottedName,
  type FunctionNode,
  isCall,
  isClass,
  isField,
  isFunction,
  keyOf,
  lineOf,
  type Node,
  parentOf,
  walk,
} from './ast';
import { Rejection, type Source } from './parse';

/** The name that the code gives a function, a class or an object, by declaring it or by where it puts it. */
export function ownName(node: Node): string | undefined {
  if (/Method$/.test(node.type)) return keyOf(node) ?? '[computed]';
  const id = 'id' in node && node.id ? dottedName(node.id) : undefined;
  return /Declaration$/.test(node.type) && id ? id : (nameOfPlace(node) ?? id);
}

function nameOfPlace(node: Node): string | undefined {
  const parent = parentOf(node);
  if (!parent) return undefined;
  if (parent.type === 'VariableDeclarator') return dottedName(parent.id);
  if (parent.type === 'ObjectProperty' || isField(parent)) return keyOf(parent);
  if (parent.type === 'ExportDefaultDeclaration') return 'default';
  if (parent.type === 'AssignmentExpression') {
    const name = dottedName(parent.left)?.replace(/^(module\.)?exports\.|^this\.|\.prototype\b/g, '');
    return name === 'module.exports' ? undefined : name;
  }
  // A wrapper such as `memo(…)` passes its own name on, but only outside any function.
  const isWrapper =
    isCall(parent) &&
    parent.arguments[0] === node &&
    /^(React\.)?[\w$]+$/.test(dottedName(parent.callee) ?? '') &&
    !ancestorsOf(parent).some(isFunction);
  return isWrapper || /^TS.*Expression$/.test(parent.type) ? nameOfPlace(parent) : undefined;
}

/** With the classes, objects and functions around it: `Cart.total`. */
export function fullName(node: FunctionNode): string {
  const owners = ancestorsOf(node).filter(
    (each) => isFunction(each) || isClass(each) || /^(ObjectExpression|TSModuleDeclaration)$/.test(each.type),
  );
  return [...owners.reverse().flatMap((each) => ownName(each) ?? []), ownName(node) ?? '<anonymous>'].join('.');
}

/** By its name, and among namesakes by the line of its header. */
export function findFunction({ tree }: Source, name: string, line: number | undefined): FunctionNode {
  const all: FunctionNode[] = [];
  walk(tree, (node) => {
    if (isFunction(node)) all.push(node);
  });
  const last = (dotted: string) => dotted.slice(dotted.lastIndexOf('.') + 1);
  const headerLines = (node: Node) => [lineOf(node), 'key' in node && node.key ? lineOf(node.key) : 0];
  const isHere = (node: Node) => line !== undefined && headerLines(node).includes(line);
  const alike = all.filter((node) => last(ownName(node) ?? '') === last(name));
  const named = alike.filter((node) => fullName(node) === name);
  const found = named.find(isHere) ?? alike.find(isHere) ?? named.at(-1) ?? all.find(isHere) ?? alike.at(-1);
  if (!found) throw new Rejection(`there is no function ${name}`, null, 'no-function');
  return found;
}
