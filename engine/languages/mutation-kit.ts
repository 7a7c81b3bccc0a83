import type { SyntaxNode } from '../syntax/grammar';
import type { Mutation, Need } from './mutation';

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
  '<': ['<=', '>', '>='],
  '<=': ['<', '>=', '=='],
  '>': ['>=', '<', '<='],
  '>=': ['>', '<=', '=='],
  '==': ['!=', '>=', '<='],
  '!=': ['==', '<', '>'],
  '&&': ['||'],
  '||': ['&&'],
  '+': ['-', '*'],
  '-': ['+', '*'],
  '*': ['+', '/'],
  '/': ['*', '%'],
  '%': ['/'],
  '&': ['|'],
  '|': ['&'],
  '^': ['|', '&'],
  '<<': ['>>'],
  '>>': ['<<', '>>>'],
  '>>>': ['>>'],
  '+=': ['-=', '=', '*='],
  '-=': ['+=', '='],
  '*=': ['+=', '/=', '='],
  '/=': ['*='],
  '|=': ['&=', '='],
  '&=': ['|='],
  '++': ['--'],
  '--': ['++'],
};

export const brief = (text: string) => {
  const flat = text.replace(/\s+/g, ' ');
  return `\`${flat.length > 50 ? `${flat.slice(0, 49)}…` : flat}\``;
};

export function replace(node: SyntaxNode, text: string, likelihood: number, description?: string): Mutation {
  description ??= `Change ${brief(node.text)} to ${brief(text)}`;
  return { start: node.startIndex, end: node.endIndex, text, likelihood, description };
}

export const subtle = (edit: Mutation): Mutation => ({ ...edit, isSubtle: true });
export const mending = (edit: Mutation): Mutation => ({ ...edit, onlyMends: true });

/** The operators and names of each group agree on most inputs. */
const nearlyAlike = [
  '< <=',
  '> >=',
  '== === is',
  '!= !==',
  '|| ??',
  '/ //',
  '= +=',
  'floor ceil round trunc int HALF_UP HALF_EVEN HALF_DOWN ROUND_HALF_UP ROUND_HALF_EVEN ROUND_DOWN',
  'equals equalsIgnoreCase',
  'isEmpty isBlank',
  'put putIfAbsent',
  'replace replaceAll replaceFirst',
  'any all some every anyMatch allMatch',
  'sum mean max min first last median',
  'count nunique size',
  'left inner outer',
].map((group) => group.split(' '));

/** Each is what is written, and what would take its place. */
const rareSwaps = new Set(
  [
    '* +, + *, - *, * **, % /, % //, / %, // %, *= +=, += *=, / //, === ==, !== !=, is ==',
    '== >=, == <=, === >=, === <=, != <, != >, !== <, !== >, <= ==, >= ==',
    'trim trimStart, trim trimEnd, strip lstrip, strip rstrip, trim strip, strip trim, find matches',
    'round trunc, floor trunc, ceil trunc, round int, round floor, ceil floor, floor ceil, map flatMap, all allSettled',
  ].flatMap((row) => row.split(', ')),
);

function swap(node: SyntaxNode, other: string, likelihood: number): Mutation {
  const isSubtle = nearlyAlike.some((group) => group.includes(node.text) && group.includes(other));
  const isRare = rareSwaps.has(`${node.text} ${other}`);
  return { ...replace(node, other, likelihood), isSubtle, isRare, needs: needOf(node, other) };
}

function needOf({ text, parent }: SyntaxNode, other: string): Need | undefined {
  if (/^[<>]/.test(text) && text.replace('=', '') === other.replace('=', '') && parent?.namedChildCount === 2)
    return { is: 'tie', of: parent.namedChildren.map((side) => side.text) };
  if (text === '||' && other === '??') return { is: 'emptiness', of: [parent?.firstNamedChild?.text ?? ''] };
  return textNeedOf(other);
}

/** What a call that tidies a text needs, by its name. */
export function textNeedOf(name: string): Need | undefined {
  if (/^(lower|upper|title|casefold|to(Lower|Upper)Case|equalsIgnoreCase)$/.test(name)) return { is: 'case' };
  return /^([lr]?strip|trim\w*|isBlank)$/.test(name) ? { is: 'padding' } : undefined;
}

/** Asks whether a value is missing, where the code also took zero and the empty for missing. */
export const onlyIfMissing = (node: SyntaxNode, operand: SyntaxNode, test: string): Mutation => ({
  ...subtle(replace(node, `${operand.text} ${test}`, 0.8)),
  needs: { is: 'emptiness', of: [operand.text] },
});

export function swapOperators(node: SyntaxNode, table: OperatorSwaps): Mutation[] {
  return node.children.flatMap((child) => {
    const swaps = child.isNamed ? [] : (table[child.type] ?? []);
    return swaps.map((other, place) => swap(child, other, place === 0 ? 1 : 0.5));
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
      needs: { is: 'likeness', of: [first.text, second.text] },
    },
  ];
}

/** Each group is names that are easily written for each other, with spaces between. */
export const lookalikesOf = (name: SyntaxNode, groups: string[]): Mutation[] =>
  groups
    .map((group) => group.split(' '))
    .filter((group) => group.includes(name.text))
    .flatMap((group) => group.filter((other) => other !== name.text).map((other) => swap(name, other, 0.7)));

export function nearbyNumbers(node: SyntaxNode, spell: (value: number) => string = String): Mutation[] {
  const value = Number(node.text.replaceAll('_', ''));
  if (!Number.isSafeInteger(value)) return [];
  const others = [value + 1, value - 1, ...(value >= 10 && value % 10 === 0 ? [value * 10, value / 10] : [])];
  // A large constant moved by one more often fits the test than mends the code.
  return others.map((other) => ({
    ...replace(node, spell(other), value <= 2 ? 0.7 : 0.4),
    // Nothing is counted from below zero.
    isRare: other < 0,
  }));
}

export function otherVariables(name: SyntaxNode, { variables }: Scope): Mutation[] {
  const others = [...variables].filter(([other, from]) => other !== name.text && from <= name.startIndex);
  return others.map(([other]) => ({
    ...replace(name, other, Math.min(0.45, 1 / others.length)),
    needs: { is: 'likeness', of: [name.text, other] },
  }));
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

/** Pages, rows and the like count from one for people, and from zero in an offset. */
export const countedFromOne = (factor: SyntaxNode): Mutation[] =>
  /^[\w.]*(?<!per_?)(page|row|line|month|day|attempt)_?(no|num|number)?(\(\))?$/i.test(factor.text)
    ? [replace(factor, `(${factor.text} - 1)`, 1.1)]
    : [];

/** The nearest node around this one whose type matches. */
export const around = ({ parent }: SyntaxNode, type: RegExp): SyntaxNode | null =>
  !parent || type.test(parent.type) ? parent : around(parent, type);

/** For an assignment that may be meant to add up: one in a loop, or to a field or an entry. */
export function addingUp(assignment: SyntaxNode): Mutation[] {
  const sign = assignment.children.find(({ type }) => type === '=');
  const target = assignment.childForFieldName('left');
  const value = assignment.childForFieldName('right');
  if (!sign || !target || !value || assignment.childForFieldName('type') || /pattern|tuple|list/.test(target.type))
    return [];
  if (
    /string|true|false|none|null|list|array|dict|object|assignment/.test(value.type) ||
    value.text.includes(target.text)
  )
    return [];
  const outer = around(assignment, /^(for|for_in|enhanced_for|while)_statement$|function|method_de|constructor/);
  const isInLoop = /_statement$/.test(outer?.type ?? '');
  const isEntry = /subscript|array_access/.test(target.type);
  const isTally = /total|sum|count|balance|amount|quantity|stock|points|score/i.test(target.text);
  // A name that is first given a value inside the loop has nothing to add to.
  const before = assignment.tree.rootNode.text.slice(
    around(assignment, /function|method_de/)?.startIndex,
    outer?.startIndex,
  );
  const mayDeclare = assignment.type === 'assignment' && target.type === 'identifier';
  if (mayDeclare && isInLoop && !before.includes(target.text)) return [];
  const isField = /attribute|member|field/.test(target.type) && !/^(def __init__|constructor)/.test(outer?.text ?? '');
  if (!isInLoop && !(isTally && (isEntry || isField) && !/constructor/.test(outer?.type ?? ''))) return [];
  return [swap(sign, '+=', isInLoop && (isEntry || isTally) ? 1 : 0.7)];
}

export const isField = (node: SyntaxNode, field: string): boolean =>
  node.parent?.childForFieldName(field)?.id === node.id;
