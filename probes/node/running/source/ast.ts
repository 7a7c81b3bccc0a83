import type * as t from '@babel/types';
import type { Span } from '../../../../engine/languages/observations';

export type Node = t.Node;
export type FunctionNode = t.Function;

const functionTypes = /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/;
const wrapperTypes = /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion)$/;
const typeFields = new Set(['typeAnnotation', 'returnType', 'typeParameters', 'superTypeParameters', 'implements']);

export const isFunction = (node: Node | null | undefined): node is FunctionNode => functionTypes.test(node?.type ?? '');
export const isClass = (node: Node | undefined): node is t.Class =>
  node?.type === 'ClassDeclaration' || node?.type === 'ClassExpression';
export const isMember = (node: Node): node is t.MemberExpression | t.OptionalMemberExpression =>
  node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
export const isCall = (node: Node | undefined): node is t.CallExpression | t.OptionalCallExpression =>
  node?.type === 'CallExpression' || node?.type === 'OptionalCallExpression';
export const isField = (node: Node | undefined): node is t.ClassProperty | t.ClassPrivateProperty =>
  node?.type === 'ClassProperty' || node?.type === 'ClassPrivateProperty';
export const startOf = (node: Node): number => node.start ?? 0;
export const endOf = (node: Node): number => node.end ?? 0;
export const lineOf = (node: Node): number => node.loc?.start.line ?? 1;

export const spanOf = ({ loc }: Node): Span => ({
  startLine: loc?.start.line ?? 1,
  endLine: loc?.end.line ?? 1,
  startColumn: (loc?.start.column ?? 0) + 1,
  endColumn: (loc?.end.column ?? 0) + 1,
});

const children = new WeakMap<Node, Node[]>();
const parents = new WeakMap<Node, Node>();

/** In the order of the text, less the types. */
export function childrenOf(node: Node): Node[] {
  let found = children.get(node);
  if (found) return found;
  found = Object.entries(node)
    .flatMap(([field, value]) => (typeFields.has(field) ? [] : value))
    .filter((value): value is Node => typeof value?.type === 'string' && typeof value.start === 'number')
    .sort((a, b) => startOf(a) - startOf(b) || endOf(b) - endOf(a));
  children.set(node, found);
  for (const child of found) parents.set(child, node);
  return found;
}

/** Known once the tree has been walked, which parsing does. */
export const parentOf = (node: Node): Node | undefined => parents.get(node);

/** The nearest first. */
export function ancestorsOf(node: Node): Node[] {
  const found: Node[] = [];
  for (let at = parentOf(node); at; at = parentOf(at)) found.push(at);
  return found;
}

/** A visitor that returns false keeps the walk out of that node. */
export function walk(node: Node, visit: (node: Node) => unknown): void {
  if (visit(node) !== false) for (const child of childrenOf(node)) walk(child, visit);
}

/** Whether such a node lies in this one, leaving out the functions in it. */
export function holds(root: Node, test: (node: Node) => boolean, entersArrows = false): boolean {
  if (test(root)) return true;
  if (isFunction(root) && !(entersArrows && root.type === 'ArrowFunctionExpression')) return false;
  return childrenOf(root).some((child) => holds(child, test, entersArrows));
}

/** Runs ask the same of a node again and again. */
export function remembered<N extends Node, T>(work: (node: N) => T): (node: N) => T {
  const answers = new WeakMap<N, T>();
  return (node) => {
    if (!answers.has(node)) answers.set(node, work(node));
    return answers.get(node) as T;
  };
}

export const awaits = (node: Node): boolean =>
  holds(node, (each) => each.type === 'AwaitExpression' || (each.type === 'ForOfStatement' && each.await));

/** Without the assertions of type around it. */
export const bare = (node: Node): Node =>
  wrapperTypes.test(node.type) && 'expression' in node ? bare(node.expression as Node) : node;

/** Without `export` before it. */
export const unexported = (node: Node): Node =>
  (node.type === 'ExportNamedDeclaration' || node.type === 'ExportDefaultDeclaration') && node.declaration
    ? node.declaration
    : node;

/** The name of a member or a property, where the text spells it out. A private one keeps its `#`. */
export function keyOf(node: Node): string | undefined {
  const key = isMember(node) ? node.property : 'key' in node ? node.key : undefined;
  if (key?.type === 'PrivateName') return `#${key.id.name}`;
  if (key?.type === 'StringLiteral') return key.value;
  if ('computed' in node && node.computed) return undefined;
  return key?.type === 'Identifier' ? key.name : key?.type === 'NumericLiteral' ? String(key.value) : undefined;
}

/** Such as `a.b.c`. */
export function dottedName(wrapped: Node): string | undefined {
  const node = bare(wrapped);
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'ThisExpression') return 'this';
  if (node.type === 'TSQualifiedName') return `${dottedName(node.left)}.${node.right.name}`;
  const [owner, key] = isMember(node) ? [dottedName(node.object), keyOf(node)] : [];
  return owner && key ? `${owner}.${key}` : undefined;
}

/** The variable that a chain of members and calls starts from. */
export function rootName(wrapped: Node): string | undefined {
  const node = bare(wrapped);
  if (node.type === 'Identifier') return node.name;
  return isMember(node) ? rootName(node.object) : isCall(node) ? rootName(node.callee) : undefined;
}

export function boundIn(pattern: Node | null): t.Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap((each) => boundIn(each.type === 'RestElement' ? each : each.value));
    case 'ArrayPattern':
      return pattern.elements.flatMap(boundIn);
    case 'AssignmentPattern':
      return boundIn(pattern.left);
    case 'RestElement':
      return boundIn(pattern.argument);
    case 'TSParameterProperty':
      return boundIn(pattern.parameter);
    default:
      return [];
  }
}

/** The names that a statement gives a value. */
export function declaredBy(statement: Node): string[] {
  const node = unexported(statement);
  if (isErased(node)) return [];
  if (node.type === 'VariableDeclaration')
    return node.declarations.flatMap(({ id }) => boundIn(id).map(({ name }) => name));
  const isNamed = /Declaration$/.test(node.type) && 'id' in node && node.id?.type === 'Identifier';
  return isNamed && node.id?.type === 'Identifier' ? [node.id.name] : [];
}

/** It says something to the compiler alone. */
export const isErased = (node: Node): boolean =>
  /^(TS(Interface|TypeAlias|NamespaceExport)Declaration|TSDeclare|EmptyStatement)/.test(node.type) ||
  ('declare' in node && node.declare === true) ||
  ('importKind' in node && node.importKind === 'type');

/** The parameters that take arguments. */
export const parametersOf = (node: FunctionNode): Node[] =>
  node.params.filter((each) => each.type !== 'Identifier' || each.name !== 'this');

/** Every name in it, those of members too. */
export function wordsIn(node: Node, words = new Set<string>()): Set<string> {
  walk(node, (each) => {
    if (each.type === 'Identifier' || each.type === 'JSXIdentifier') words.add(each.name);
  });
  return words;
}
