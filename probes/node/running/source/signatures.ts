import { childrenOf, dottedName, type FunctionNode, holds, type Node, parametersOf, remembered } from './ast';

export interface Parameter {
  /** The key of its argument. */
  key: string;
  isRest: boolean;
  isOptional: boolean;
}

export function parameterName(parameter: Node, position: number): string {
  const inner = parameter.type === 'TSParameterProperty' ? parameter.parameter : parameter;
  const named = inner.type === 'AssignmentPattern' ? inner.left : inner.type === 'RestElement' ? inner.argument : inner;
  return dottedName(named) ?? `argument${position + 1}`;
}

const holdsArguments = remembered((node) =>
  holds(node, (each) => each.type === 'Identifier' && each.name === 'arguments', true),
);
export const usesArguments = (nodes: Node[]): boolean => nodes.some(holdsArguments);

/** A function that reads `arguments` takes more than it names. */
export function signatureOf(node: FunctionNode): Parameter[] {
  const named = parametersOf(node).map((each, at) => ({
    key: parameterName(each, at),
    isRest: each.type === 'RestElement',
    isOptional: /^(AssignmentPattern|RestElement)$/.test(each.type) || ('optional' in each && each.optional === true),
  }));
  const takesMore = !named.at(-1)?.isRest && node.type !== 'ArrowFunctionExpression' && usesArguments(childrenOf(node));
  return takesMore ? [...named, { key: 'arguments', isRest: true, isOptional: true }] : named;
}

/** Gives a later version's parameters the keys of the first's: by place, or by name if some have come or gone. */
export function aligned(first: Parameter[], later: Parameter[]): Parameter[] {
  const has = (all: Parameter[], key: string) => all.some((each) => each.key === key);
  return later.map((own, at) => {
    const peer = first[at];
    if (!peer || peer.isRest !== own.isRest) return own;
    const isSuccessor = first.length === later.length || (!has(first, own.key) && !has(later, peer.key));
    return isSuccessor ? { ...own, key: peer.key } : own;
  });
}
