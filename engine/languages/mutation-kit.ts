import type { SyntaxNode } from '../syntax/grammar';
import type { Mutation } from './language';

export interface Scope {
  /** Each variable of the function, with the offset from which it has a value. */
  variables: ReadonlyMap<string, number>;
  /** The fields of its own object that the class uses. */
  fields: ReadonlySet<string>;
}

export type Rule = (node: SyntaxNode, scope: Scope) => Mutation[];

/** For each operator its replacements, the likeliest first. */
export type OperatorSwaps = Record<string, string[]>;

/** The operators of the languages that descend from C. */
export const commonOperatorSwaps: OperatorSwaps = {
  ...{ '<': ['<=', '>', '>='], '<=': ['<', '>=', '=='], '>': ['>=', '<', '<='], '>=': ['>', '<=', '=='] },
  ...{ '==': ['!=', '>=', '<='], '!=': ['==', '<', '>'], '&&': ['||'], '||': ['&&'] },
  ...{ '+': ['-', '*'], '-': ['+', '*'], '*': ['+', '/'], '/': ['*', '%'], '%': ['/'] },
  ...{ '&': ['|'], '|': ['&'], '^': ['|', '&'], '<<': ['>>'], '>>': ['<<', '>>>'], '>>>': ['>>'] },
  ...{ '+=': ['-=', '=', '*='], '-=': ['+=', '='], '*=': ['+=', '/=', '='], '/=': ['*='] },
  ...{ '|=': ['&=', '='], '&=': ['|='], '++': ['--'], '--': ['++'] },
};

export const brief = (text: string) => {
  const flat = text.replace(/\s+/g, ' ');
  return `\`${flat.length > 50 ? `${flat.slice(0, 49)}…` : flat}\``;
};

export function replace(node: SyntaxNode, text: string, likelihood: number, description?: string): Mutation {
  description ??= `Change ${brief(node.text)} to ${brief(text)}`;
  return { start: node.startIndex, end: node.endIndex, text, likelihood, description };
}

export function swapOperators(node: SyntaxNode, table: OperatorSwaps): Mutation[] {
  return node.children.flatMap((child) => {
    const swaps = child.isNamed ? [] : (table[child.type] ?? []);
    return swaps.map((swap, place) => replace(child, swap, place === 0 ? 1 : 0.5));
  });
}

export const offByOne = (node: SyntaxNode, likelihood: number): Mutation[] =>
  ['+', '-'].map((sign) => replace(node, `${node.text} ${sign} 1`, likelihood));

export function keepOneSide(node: SyntaxNode, likelihood: number): Mutation[] {
  const sides = [node.childForFieldName('left'), node.childForFieldName('right')];
  return sides.flatMap((side) => (side ? [replace(node, side.text, likelihood)] : []));
}

export function swapPlaces(first: SyntaxNode, second: SyntaxNode, whole: SyntaxNode, likelihood: number): Mutation[] {
  if (first.text === second.text) return [];
  const between = whole.text.slice(first.endIndex - whole.startIndex, second.startIndex - whole.startIndex);
  const description = `Swap ${brief(first.text)} and ${brief(second.text)}`;
  return [
    {
      start: first.startIndex,
      end: second.endIndex,
      text: second.text + between + first.text,
      likelihood,
      description,
    },
  ];
}

/** Each group is names that are easily written for each other, with spaces between. */
export const lookalikesOf = (name: SyntaxNode, groups: string[]): Mutation[] =>
  groups
    .map((group) => group.split(' '))
    .filter((group) => group.includes(name.text))
    .flatMap((group) => group.filter((other) => other !== name.text).map((other) => replace(name, other, 0.7)));

export function nearbyNumbers(node: SyntaxNode, spell: (value: number) => string = String): Mutation[] {
  const value = Number(node.text.replaceAll('_', ''));
  if (!Number.isSafeInteger(value)) return [];
  const others = [value + 1, value - 1, ...(value >= 10 && value % 10 === 0 ? [value * 10, value / 10] : [])];
  // A large constant moved by one more often fits the test than mends the code.
  return others.map((other) => replace(node, spell(other), value <= 2 ? 0.7 : 0.4));
}

export function otherVariables(name: SyntaxNode, { variables }: Scope): Mutation[] {
  const others = [...variables].filter(([other, from]) => other !== name.text && from <= name.startIndex);
  return others.map(([other]) => replace(name, other, Math.min(0.45, 1 / others.length)));
}

export const otherFields = (name: SyntaxNode, { fields }: Scope): Mutation[] =>
  [...fields]
    .filter((field) => fields.has(name.text) && field !== name.text)
    .map((field) => replace(name, field, Math.min(0.3, 1 / fields.size)));

/** The likelihood of an edit to code that is seldom right. Such code is rare, so trying it first costs little. */
export const telltale = 2.5;

/** For `State.Busy`, the other members of `State` that the file names. */
export function otherConstants(member: SyntaxNode): Mutation[] {
  const owner = /^(\p{Lu}\w*\p{Ll}\w*)\.\p{Lu}\w*$/u.exec(member.text)?.[1];
  if (!owner) return [];
  const named = new Set(member.tree.rootNode.text.match(new RegExp(`\\b${owner}\\.\\p{Lu}\\w*`, 'gu')));
  named.delete(member.text);
  return [...named].map((other) => replace(member, other, Math.min(1, 1.5 / named.size)));
}

/** For a case of a switch that does something and then runs on into the next. */
export function missingBreak(clause: SyntaxNode): Mutation[] {
  const last = clause.namedChildren.findLast(({ type }) => !/comment/.test(type));
  if (last?.type !== 'expression_statement' || !clause.nextNamedSibling) return [];
  const text = `${last.text.replace(/;$/, '')}; break;`;
  return [replace(last, text, telltale, `Add \`break\` after ${brief(last.text)}`)];
}

export const isField = (node: SyntaxNode, field: string): boolean =>
  node.parent?.childForFieldName(field)?.id === node.id;
