import type { SyntaxNode } from '../../syntax/grammar';
import type { Mutation } from '../language';

export interface Scope {
  /** Each variable of the function, with the offset from which it has a value. */
  variables: ReadonlyMap<string, number>;
  /** The attributes of `self` that the class uses. */
  fields: ReadonlySet<string>;
}

type Rule = (node: SyntaxNode, scope: Scope) => Mutation[];

/** The likeliest replacement comes first. */
const operatorSwaps: Record<string, string[]> = {
  '<': ['<=', '>', '>='],
  '<=': ['<', '>=', '=='],
  '>': ['>=', '<', '<='],
  '>=': ['>', '<=', '=='],
  '==': ['!=', '>=', '<='],
  '!=': ['==', '<', '>'],
  is: ['is not', '=='],
  'is not': ['is', '!='],
  in: ['not in'],
  'not in': ['in'],
  and: ['or'],
  or: ['and'],
  '+': ['-', '*'],
  '-': ['+', '*'],
  '*': ['+', '/', '**'],
  '/': ['//', '*'],
  '//': ['/', '%'],
  '%': ['//'],
  '**': ['*'],
  '&': ['|'],
  '|': ['&'],
  '^': ['|', '&'],
  '<<': ['>>'],
  '>>': ['<<'],
  '+=': ['-=', '=', '*='],
  '-=': ['+=', '='],
  '*=': ['+=', '/=', '='],
  '/=': ['//=', '*='],
  '//=': ['/='],
  '|=': ['&=', '='],
  '&=': ['|='],
};

/** Names that are easily written for each other. */
const lookalikes = [
  ...['min max', 'any all', 'floor ceil round', 'int float round', 'sorted reversed', 'lower upper'],
  ...['startswith endswith', 'strip lstrip rstrip', 'find rfind', 'split rsplit', 'partition rpartition'],
  ...['append extend', 'keys values items', 'copy deepcopy', 'match search fullmatch', 'ljust rjust'],
  ...['bisect_left bisect_right', 'pop popleft', 'union intersection', 'remove discard', 'left right', 'start end'],
].map((group) => group.split(' '));

const brief = (text: string) => {
  const flat = text.replace(/\s+/g, ' ');
  return `\`${flat.length > 50 ? `${flat.slice(0, 49)}…` : flat}\``;
};

function replace(node: SyntaxNode, text: string, likelihood: number, description?: string): Mutation {
  description ??= `Change ${brief(node.text)} to ${brief(text)}`;
  return { start: node.startIndex, end: node.endIndex, text, likelihood, description };
}

const isLoose = (node: SyntaxNode) =>
  /^(boolean_operator|conditional_expression|named_expression|lambda)$/.test(node.type);

function swapOperators(node: SyntaxNode): Mutation[] {
  return node.children.flatMap((child) => {
    const swaps = child.isNamed ? [] : (operatorSwaps[child.type] ?? []);
    return swaps.map((swap, place) => replace(child, swap, place === 0 ? 1 : 0.5));
  });
}

function offByOne(node: SyntaxNode, likelihood: number): Mutation[] {
  if (!/^(identifier|attribute|call|subscript|binary_operator)$/.test(node.type)) return [];
  return ['+', '-'].map((sign) => replace(node, `${node.text} ${sign} 1`, likelihood));
}

function keepOneSide(node: SyntaxNode, likelihood: number): Mutation[] {
  const sides = [node.childForFieldName('left'), node.childForFieldName('right')];
  return sides.flatMap((side) => (side ? [replace(node, side.text, likelihood)] : []));
}

function swapPlaces(first: SyntaxNode, second: SyntaxNode, whole: SyntaxNode, likelihood: number): Mutation[] {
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

const lookalikesOf = (name: SyntaxNode): Mutation[] =>
  lookalikes
    .filter((group) => group.includes(name.text))
    .flatMap((group) => group.filter((other) => other !== name.text).map((other) => replace(name, other, 0.7)));

const isField = (node: SyntaxNode, field: string) => node.parent?.childForFieldName(field)?.id === node.id;
const isTarget = (node: SyntaxNode) =>
  isField(node, 'left') &&
  /^(assignment|augmented_assignment|for_statement|for_in_clause)$/.test(node.parent?.type ?? '');

/** One rule for each capture in grammars/python/mutations.scm. */
export const mutationRules: Record<string, Rule> = {
  condition(node) {
    // The rules for `not` and for comparisons flip those already.
    if (node.type === 'not_operator' || node.type === 'comparison_operator') return [];
    const flipped = replace(
      node,
      isLoose(node) ? `not (${node.text})` : `not ${node.text}`,
      0.7,
      `Flip the condition ${brief(node.text)}`,
    );
    return /^(identifier|attribute)$/.test(node.type)
      ? [replace(node, `${node.text} is not None`, 0.8), flipped]
      : [flipped];
  },
  comparison(node) {
    const right = node.lastNamedChild;
    const ordered = node.children.some(({ type }) => /^[<>]/.test(type));
    return [...swapOperators(node), ...(right && ordered ? offByOne(right, 0.3) : [])];
  },
  logic: (node) => [...swapOperators(node), ...keepOneSide(node, 0.35)],
  arithmetic(node) {
    const [left, right] = [node.childForFieldName('left'), node.childForFieldName('right')];
    if (node.type !== 'binary_operator' || !left || !right) return swapOperators(node);
    if (node.childForFieldName('operator')?.type === '%' && left.type === 'string') return [];
    const dropOne = right.text === '1' ? [replace(node, left.text, 1)] : keepOneSide(node, 0.2);
    return [...dropOne, ...swapOperators(node), ...swapPlaces(left, right, node, 0.4)];
  },
  negation(node) {
    const operand = node.childForFieldName('argument');
    if (!operand) return [];
    const asksForNone = node.type === 'not_operator' && /^(identifier|attribute)$/.test(operand.type);
    return [...(asksForNone ? [replace(node, `${operand.text} is None`, 0.8)] : []), replace(node, operand.text, 0.75)];
  },
  number(node) {
    const value = Number(node.text.replaceAll('_', ''));
    if (!Number.isSafeInteger(value)) return [];
    const others = [value + 1, value - 1, ...(value >= 10 && value % 10 === 0 ? [value * 10, value / 10] : [])];
    // A large constant moved by one more often fits the test than mends the code.
    const likelihood = value <= 2 ? 0.7 : 0.4;
    return others.map((other) => replace(node, node.type === 'float' ? other.toFixed(1) : String(other), likelihood));
  },
  boolean: (node) => [replace(node, node.type === 'true' ? 'False' : 'True', 0.6)],
  slice: (node) => node.namedChildren.flatMap((bound) => offByOne(bound, 0.6)),
  call(node) {
    const given =
      node
        .childForFieldName('arguments')
        ?.namedChildren.filter(({ type }) => !/keyword|splat|comment|none/.test(type)) ?? [];
    const callee = node.childForFieldName('function')?.text ?? '';
    if (node.childForFieldName('arguments')?.type !== 'argument_list' || callee === 'isinstance') return [];
    return [
      ...(callee === 'range' ? given.flatMap((bound) => offByOne(bound, 0.8)) : []),
      ...(callee === 'len' ? [1, -1].map((by) => replace(node, `(${node.text} ${by > 0 ? '+' : '-'} 1)`, 0.3)) : []),
      ...given.slice(1).flatMap((second, index) => swapPlaces(given[index] ?? second, second, node, 0.5)),
    ];
  },
  attribute(node, { fields }) {
    const name = node.childForFieldName('attribute');
    if (!name || node.childForFieldName('object')?.text !== 'self' || !fields.has(name.text)) return [];
    return [...fields]
      .filter((field) => field !== name.text)
      .map((field) => replace(name, field, Math.min(0.3, 1 / fields.size)));
  },
  name(node, { variables }) {
    if (isField(node, 'name') || isTarget(node) || /pattern|parameters/.test(node.parent?.type ?? '')) return [];
    if (isField(node, 'attribute') || !variables.has(node.text)) return lookalikesOf(node);
    const others = [...variables].filter(([name, from]) => name !== node.text && from <= node.startIndex);
    const index = isField(node, 'subscript') ? offByOne(node, 0.4) : [];
    return [...index, ...others.map(([name]) => replace(node, name, Math.min(0.45, 1 / others.length)))];
  },
  jump: (node) => [replace(node, node.type === 'break_statement' ? 'continue' : 'break', 0.7)],
  statement(node) {
    const inner = node.firstNamedChild;
    if (inner?.type === 'string') return [];
    const forgotReturn =
      node.type === 'expression_statement' && !node.nextNamedSibling && !/assignment|yield/.test(inner?.type ?? '');
    return [
      ...(forgotReturn ? [replace(node, `return ${node.text}`, 0.5, `Return ${brief(node.text)}`)] : []),
      replace(node, 'pass', 0.15, `Remove ${brief(node.text)}`),
    ];
  },
};
