import type { SyntaxNode } from '../../syntax/grammar';
import { type CallHabits, habitsOf, otherWords, sameCase } from '../call-habits';
import type { Mutation } from '../language';
import {
  addingUp,
  around,
  brief,
  countedFromOne,
  isField,
  keepOneSide,
  lookalikesOf,
  mending,
  nearbyNumbers,
  type OperatorSwaps,
  offByOne,
  onlyIfMissing,
  otherFields,
  otherVariables,
  type Rule,
  replace,
  subtle,
  swapOperators,
  swapPlaces,
} from '../mutation-kit';

/** The likeliest replacement comes first. */
const operatorSwaps: OperatorSwaps = {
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
  'min max',
  'any all',
  'floor ceil round',
  'int float round',
  'sorted reversed',
  'lower upper',
  'startswith endswith',
  'strip lstrip rstrip',
  'find rfind',
  'split rsplit',
  'partition rpartition',
  'append extend',
  'keys values items',
  'copy deepcopy',
  'match search fullmatch',
  'ljust rjust',
  'bisect_left bisect_right',
  'pop popleft',
  'union intersection',
  'remove discard',
  'left right',
  'start end',
];

const habits: CallHabits = {
  lookalikes: [
    'seconds minutes hours days weeks',
    'seconds total_seconds',
    'sum mean max',
    'mean median',
    'count nunique sum',
    'first last',
    'left inner outer right',
    'asc desc',
    'head tail',
    'nlargest nsmallest',
    'idxmax idxmin',
    'ffill bfill',
    'isna notna',
    'weekday isoweekday',
    'ROUND_HALF_UP ROUND_HALF_EVEN ROUND_DOWN',
    'gt ge',
    'lt le',
    'flush commit',
  ],
  options: {
    sorted: ['reverse=True'],
    sort: ['reverse=True'],
    sort_values: ['ascending=False'],
    drop_duplicates: ['keep="last"'],
    duplicated: ['keep="last"'],
    merge: ['how="left"'],
    groupby: ['dropna=False'],
    enumerate: ['start=1'],
    model_dump: ['exclude_unset=True'],
  },
  followers: {
    strip: ['.lower()', '.upper()', '.title()'],
    lower: ['.strip()'],
    upper: ['.strip()'],
    title: ['.strip()'],
  },
};

const isLoose = (node: SyntaxNode) =>
  /^(boolean_operator|conditional_expression|named_expression|lambda)$/.test(node.type);

const shifted = (node: SyntaxNode, likelihood: number): Mutation[] =>
  /^(identifier|attribute|call|subscript|binary_operator)$/.test(node.type) ? offByOne(node, likelihood) : [];

const isTarget = (node: SyntaxNode) =>
  isField(node, 'left') &&
  /^(assignment|augmented_assignment|for_statement|for_in_clause)$/.test(node.parent?.type ?? '');

const functionAround = (node: SyntaxNode) => around(node, /^function_definition$/);

function mayReturnValue(node: SyntaxNode): boolean {
  const owner = functionAround(node);
  return owner !== null && !(owner.firstChild?.type === 'async' && owner.descendantsOfType('yield').length > 0);
}

/** An inner function's `nonlocal` needs the assignment to be there. */
function bindsNonlocal(statement: SyntaxNode): boolean {
  const name = statement.firstNamedChild?.childForFieldName('left')?.text;
  const owner = statement.firstNamedChild?.type === 'assignment' ? functionAround(statement) : null;
  return (owner?.descendantsOfType('nonlocal_statement') ?? []).some(
    (each) => functionAround(each)?.id !== owner?.id && each.namedChildren.some(({ text }) => text === name),
  );
}

/** Whether the function goes on to change the object that an assignment has only given another name. */
function isChangedLater(assignment: SyntaxNode): boolean {
  const name = assignment.childForFieldName('left')?.text ?? '';
  const owner = functionAround(assignment);
  const rest = owner?.text.slice(assignment.endIndex - owner.startIndex) ?? '';
  const change = String.raw`\b${name}(\[.*\] *[-+]?= |\.(append|extend|update|pop|remove|sort|add)\()`;
  return /^\w+$/.test(name) && new RegExp(change).test(rest);
}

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
    return /^(identifier|attribute)$/.test(node.type) ? [onlyIfMissing(node, node, 'is not None'), flipped] : [flipped];
  },
  comparison(node) {
    const right = node.lastNamedChild;
    const ordered = node.children.some(({ type }) => /^[<>]/.test(type));
    const cased = ordered ? [] : node.namedChildren.flatMap((side) => sameCase(side, functionAround(node)));
    return [...swapOperators(node, operatorSwaps), ...(right && ordered ? shifted(right, 0.3) : []), ...cased];
  },
  logic: (node) => [...swapOperators(node, operatorSwaps), ...keepOneSide(node, 0.35)],
  arithmetic(node) {
    const [left, right] = [node.childForFieldName('left'), node.childForFieldName('right')];
    if (node.type !== 'binary_operator' || !left || !right) return swapOperators(node, operatorSwaps);
    if (node.childForFieldName('operator')?.type === '%' && left.type === 'string') return [];
    const dropOne = right.text === '1' ? [replace(node, left.text, 1)] : keepOneSide(node, 0.2);
    const fromOne = node.childForFieldName('operator')?.type === '*' ? [left, right].flatMap(countedFromOne) : [];
    return [...dropOne, ...fromOne, ...swapOperators(node, operatorSwaps), ...swapPlaces(left, right, node, 0.4)];
  },
  assignment(node) {
    const value = node.childForFieldName('right');
    const isAlias = value && /^(identifier|attribute)$/.test(value.type) && isChangedLater(node);
    return [...addingUp(node), ...(isAlias ? [subtle(replace(value, `${value.text}.copy()`, 1.2))] : [])].map(mending);
  },
  word: (node) => (node.parent?.parent?.type === 'subscript' ? [] : otherWords(node, habits)),
  negation(node) {
    const operand = node.childForFieldName('argument');
    if (!operand) return [];
    const asksForNone = node.type === 'not_operator' && /^(identifier|attribute)$/.test(operand.type);
    return [...(asksForNone ? [onlyIfMissing(node, operand, 'is None')] : []), replace(node, operand.text, 0.75)];
  },
  number: (node) => nearbyNumbers(node, (value) => (node.type === 'float' ? value.toFixed(1) : String(value))),
  boolean: (node) => [replace(node, node.type === 'true' ? 'False' : 'True', 0.6)],
  slice: (node) => node.namedChildren.flatMap((bound) => shifted(bound, 0.6)),
  call(node) {
    const given =
      node
        .childForFieldName('arguments')
        ?.namedChildren.filter(({ type }) => !/keyword|splat|comment|none/.test(type)) ?? [];
    const callee = node.childForFieldName('function')?.text ?? '';
    if (node.childForFieldName('arguments')?.type !== 'argument_list' || callee === 'isinstance') return [];
    const receiver = node.childForFieldName('function')?.childForFieldName('object');
    const accessor = receiver?.text.endsWith('.str') ? '.str' : '';
    return [
      ...habitsOf(node, { name: callee.slice(callee.lastIndexOf('.') + 1), receiver, accessor }, habits),
      ...(callee === 'range' ? given.flatMap((bound) => shifted(bound, 0.8)) : []),
      ...(callee === 'len' ? [1, -1].map((by) => replace(node, `(${node.text} ${by > 0 ? '+' : '-'} 1)`, 0.3)) : []),
      ...given.slice(1).flatMap((second, index) => swapPlaces(given[index] ?? second, second, node, 0.5)),
    ];
  },
  attribute(node, scope) {
    const name = node.childForFieldName('attribute');
    return name && node.childForFieldName('object')?.text === 'self' ? otherFields(name, scope) : [];
  },
  name(node, scope) {
    if (isField(node, 'name') && node.parent?.type === 'keyword_argument') return otherWords(node, habits);
    if (isField(node, 'name') || isTarget(node) || /pattern|parameters/.test(node.parent?.type ?? '')) return [];
    if (isField(node, 'attribute')) {
      // A query's `all` is not the built-in one.
      const isBuiltIn = /^(any|all|int|float|round)$/.test(node.text);
      const alike = lookalikesOf(node, lookalikes).map((edit) => (isBuiltIn ? { ...edit, isRare: true } : edit));
      return [...alike, ...otherWords(node, habits)];
    }
    if (!scope.variables.has(node.text)) return lookalikesOf(node, lookalikes);
    return [...(isField(node, 'subscript') ? shifted(node, 0.4) : []), ...otherVariables(node, scope)];
  },
  jump: (node) => [replace(node, node.type === 'break_statement' ? 'continue' : 'break', 0.7)],
  statement(node) {
    const inner = node.firstNamedChild;
    if (inner?.type === 'string' || bindsNonlocal(node)) return [];
    const forgotReturn =
      node.type === 'expression_statement' && !node.nextNamedSibling && !/assignment|yield/.test(inner?.type ?? '');
    return [
      ...(forgotReturn && mayReturnValue(node)
        ? [replace(node, `return ${node.text}`, 0.5, `Return ${brief(node.text)}`)]
        : []),
      replace(node, 'pass', 0.15, `Remove ${brief(node.text)}`),
    ];
  },
};
