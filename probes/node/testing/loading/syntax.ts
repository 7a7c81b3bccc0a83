import { type ParserPlugin, parse } from '@babel/parser';
import type { Function as FunctionNode, Node, Program } from '@babel/types';

export type { FunctionNode, Node };

export function parseSource(text: string, path: string): Program | undefined {
  const dialect: ParserPlugin[] = /ts$/.test(path)
    ? ['typescript']
    : /tsx$/.test(path)
      ? ['typescript', 'jsx']
      : ['jsx'];
  if (/\.[cm]?jsx?$/.test(path) && text.includes('@flow')) dialect.push('flow');
  for (const decorators of ['decorators-legacy', 'decorators'] as const) {
    try {
      return parse(text, {
        sourceType: 'unambiguous',
        errorRecovery: true,
        attachComment: false,
        createParenthesizedExpressions: true,
        allowReturnOutsideFunction: true,
        allowAwaitOutsideFunction: true,
        plugins: [...dialect, decorators, 'decoratorAutoAccessors', 'deprecatedImportAssert'],
      }).program;
    } catch {
      // Whether the text is valid is for the project's own compiler to say.
    }
  }
  return undefined;
}

export const isFunction = (node: Node): node is FunctionNode =>
  /^((Arrow)?Function(Expression|Declaration)|(Object|Class|ClassPrivate)Method)$/.test(node.type);

export const startOf = (node: Node) => node.start ?? 0;
export const endOf = (node: Node) => node.end ?? 0;
export const firstLine = (node: Node) => node.loc?.start.line ?? 0;
export const lastLine = (node: Node) => node.loc?.end.line ?? 0;

export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const value of Object.values(node)) {
    if (Array.isArray(value)) for (const item of value) item?.type && children.push(item);
    else if (typeof value?.type === 'string') children.push(value);
  }
  return children;
}

export function namesBoundBy(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case 'Identifier':
      return node.name === 'this' ? [] : [node.name];
    case 'VariableDeclaration':
      return node.declare ? [] : node.declarations.flatMap(({ id }) => namesBoundBy(id));
    case 'ObjectPattern':
      return node.properties.flatMap(namesBoundBy);
    case 'ArrayPattern':
      return node.elements.flatMap(namesBoundBy);
    case 'ObjectProperty':
      return namesBoundBy(node.value);
    case 'AssignmentPattern':
      return namesBoundBy(node.left);
    case 'RestElement':
      return namesBoundBy(node.argument);
    case 'TSParameterProperty':
      return namesBoundBy(node.parameter);
    default:
      return [];
  }
}

/** The last line of a statement's own text, before any block or function that it opens. */
export function lastOwnLine(node: Node): number {
  if (firstLine(node) === lastLine(node)) return firstLine(node);
  const opening = (each: Node): number =>
    /(Statement|SwitchCase|ClassBody)$/.test(each.type)
      ? Math.max(firstLine(node), firstLine(each) - Number(each.type !== 'BlockStatement'))
      : childrenOf(each).reduce((least, child) => Math.min(least, opening(child)), lastLine(node));
  return childrenOf(node).reduce((least, child) => Math.min(least, opening(child)), lastLine(node));
}

/** Insertions are made outside in, and the sort is stable, so those at one offset nest rightly. */
export function withInsertions(text: string, insertions: [offset: number, text: string][]): string {
  let [result, from] = ['', 0];
  for (const [offset, inserted] of insertions.toSorted(([a], [b]) => a - b)) {
    result += text.slice(from, offset) + inserted;
    from = offset;
  }
  return result + text.slice(from);
}

export const runsNothing =
  /^(FunctionDeclaration|TS.*(Declaration|Function)|(Opaque|Declare).*|TypeAlias|BlockStatement)$/;

export const isSuperCall = (node: Node) =>
  node.type === 'ExpressionStatement' &&
  node.expression.type === 'CallExpression' &&
  node.expression.callee.type === 'Super';
