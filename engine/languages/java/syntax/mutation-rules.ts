import type { SyntaxNode } from '../../../syntax/grammar';
import { type CallHabits, habitsOf, otherWords, sameCase } from '../../call-habits';
import type { Mutation } from '../../language';
import {
  addingUp,
  around,
  brief,
  commonOperatorSwaps,
  countedFromOne,
  isField,
  keepOneSide,
  lookalikesOf,
  mending,
  missingBreak,
  nearbyNumbers,
  offByOne,
  otherConstants,
  otherFields,
  otherVariables,
  replace,
  subtle,
  swapOperators,
  swapPlaces,
  telltale,
} from '../../mutation-kit';

export interface Variable {
  name: string;
  /** As it is written. Each edit costs a compilation, so those that plainly mix types are never proposed. */
  type: string;
  isField: boolean;
  /** The offsets between which it can be used. */
  from: number;
  to: number;
}

type Rule = (node: SyntaxNode, variables: Variable[]) => Mutation[];

const lookalikes = [
  'min max',
  'floor ceil round',
  'anyMatch allMatch noneMatch',
  'toLowerCase toUpperCase',
  'startsWith endsWith',
  'indexOf lastIndexOf',
  'equals equalsIgnoreCase',
  'replace replaceAll replaceFirst',
  'matches find',
  'isEmpty isBlank',
  'trim strip',
  'getFirst getLast',
  'addFirst addLast',
  'peek poll',
  'put putIfAbsent',
  'isBefore isAfter',
  'MIN_VALUE MAX_VALUE',
  'HALF_UP HALF_EVEN HALF_DOWN',
  'add subtract',
  'getKey getValue',
];
const habits: CallHabits = {
  lookalikes: [
    'SECONDS MINUTES HOURS DAYS',
    'toSeconds toMinutes toHours toDays',
    'ofSeconds ofMinutes ofHours ofDays',
    'plusMinutes plusHours plusDays plusWeeks plusMonths',
    ...['', 'Minutes', 'Hours', 'Days', 'Weeks', 'Months'].map((unit) => `plus${unit} minus${unit}`),
    'multiply divide',
    'HALF_UP DOWN',
    'UP DOWN',
    'CEILING FLOOR',
    'naturalOrder reverseOrder',
  ],
  options: {},
  followers: {
    trim: ['.toLowerCase()', '.toUpperCase()'],
    strip: ['.toLowerCase()', '.toUpperCase()'],
    toLowerCase: ['.trim()'],
    toUpperCase: ['.trim()'],
    comparing: ['.reversed()'],
    comparingInt: ['.reversed()'],
    comparingLong: ['.reversed()'],
    comparingDouble: ['.reversed()'],
  },
};
const takesBounds = /^(substring|subList|subSequence|charAt|copyOf|copyOfRange|range|limit|skip)$/;

const variableAt = (node: SyntaxNode, variables: Variable[]) =>
  variables.find(({ name, from, to }) => name === node.text && from <= node.startIndex && node.startIndex < to);

/** Undefined when only the compiler can tell. */
function typeOf(node: SyntaxNode | null, variables: Variable[]): string | undefined {
  if (!node) return undefined;
  const sides = ['left', 'right'].map((side) => node.childForFieldName(side));
  if (node.type === 'binary_expression' && sides.some((side) => typeOf(side, variables) === 'String')) return 'String';
  const literal = { string_literal: 'String', null_literal: 'null', decimal_integer_literal: 'int' }[node.type];
  return literal ?? variableAt(node, variables)?.type;
}

const nudge = (node: SyntaxNode | null, likelihood: number) =>
  node && /^(identifier|field_access|method_invocation|array_access|binary_expression)$/.test(node.type)
    ? offByOne(node, likelihood)
    : [];

function equality(node: SyntaxNode, left: SyntaxNode, right: SyntaxNode, variables: Variable[]): Mutation[] {
  const types = [left, right].map((side) => typeOf(side, variables) ?? '');
  const swaps = swapOperators(node, commonOperatorSwaps);
  if (!types.some((type) => /^(\p{Lu}|null$|boolean$)/u.test(type))) return swaps;
  const not = node.childForFieldName('operator')?.type === '!=' ? '!' : '';
  const byValue = subtle(replace(node, `${not}${left.text}.equals(${right.text})`, 0.9));
  return [...swaps.slice(0, 1), ...(types.some((type) => /^\p{Ll}/u.test(type)) ? [] : [byValue])];
}

/** Whether an expression is rounded, or goes to a variable or a result that is declared as a fraction. */
function wantsFraction({ parent }: SyntaxNode): boolean {
  if (!parent) return false;
  if (/^Math\.(ceil|round)\(/.test(parent.text)) return true;
  if (!/^(local_variable|method|field)_declaration$/.test(parent.type)) return wantsFraction(parent);
  return /^(double|float)$/i.test(parent.childForFieldName('type')?.text ?? '');
}

function arithmetic(node: SyntaxNode, left: SyntaxNode, right: SyntaxNode, variables: Variable[]): Mutation[] {
  if (typeOf(node, variables) === 'String') return [...swapPlaces(left, right, node, 0.3), ...keepOneSide(node, 0.15)];
  const operator = node.childForFieldName('operator')?.type ?? '';
  const wider = { '/': 'double', '*': 'long' }[operator];
  // The type of a call or of an array's length is unknown here, and is most often whole.
  const type = typeOf(left, variables) ?? (operator === '/' ? 'int' : '');
  const isNarrow =
    (operator === '/' ? /^(int|long|Integer|Long)$/ : /^int$/).test(type) &&
    !/^\((double|float)\)/.test(left.text) &&
    right.type !== 'decimal_floating_point_literal';
  return [
    ...(right.text === '1' ? [replace(node, left.text, 1)] : keepOneSide(node, 0.2)),
    ...(operator === '*' ? [left, right].flatMap(countedFromOne) : []),
    ...swapOperators(node, commonOperatorSwaps),
    ...(/^[-/%]$/.test(operator) ? swapPlaces(left, right, node, 0.4) : []),
    ...(wider && isNarrow
      ? [subtle(replace(left, `(${wider}) ${left.text}`, wantsFraction(node) ? telltale : 0.5))]
      : []),
  ];
}

/** One rule for each capture in grammars/java/mutations.scm. */
export const mutationRules: Record<string, Rule> = {
  condition(node) {
    // The rules for `!` and for comparisons flip those already.
    if (/^(unary|binary)_expression$|comment/.test(node.type)) return [];
    const flipped = node.type === 'instanceof_expression' ? `!(${node.text})` : `!${node.text}`;
    return [replace(node, flipped, 0.7, `Flip the condition ${brief(node.text)}`)];
  },
  binary(node, variables) {
    const [left, right] = [node.childForFieldName('left'), node.childForFieldName('right')];
    const operator = node.childForFieldName('operator')?.type ?? '';
    if (!left || !right) return [];
    if (/^[=!]=$/.test(operator)) return equality(node, left, right, variables);
    if (/^[<>]=?$/.test(operator)) return [...swapOperators(node, commonOperatorSwaps), ...nudge(right, 0.3)];
    if (/^(&&|\|\|)$/.test(operator)) return [...swapOperators(node, commonOperatorSwaps), ...keepOneSide(node, 0.35)];
    return arithmetic(node, left, right, variables);
  },
  update: (node) => [...swapOperators(node, commonOperatorSwaps), ...addingUp(node).map(mending)],
  negation: (node) => [replace(node, node.childForFieldName('operand')?.text ?? '', 0.75)],
  number: (node) => nearbyNumbers(node, (value) => (node.text.includes('.') ? value.toFixed(1) : String(value))),
  boolean: (node) => [replace(node, String(node.type !== 'true'), 0.6)],
  index: (node) =>
    /^[\w.]+\.length$/.test(node.text) ? [replace(node, `${node.text} - 1`, telltale)] : nudge(node, 0.4),
  member: otherConstants,
  case: missingBreak,
  call(node, variables) {
    const given = node.childForFieldName('arguments')?.namedChildren.filter(({ type }) => !/comment/.test(type)) ?? [];
    const callee = node.childForFieldName('name')?.text ?? '';
    if (/^(get|charAt|remove)$/.test(callee) && given[0] && /^[\w.]+\.(size|length)\(\)$/.test(given[0].text))
      return [replace(given[0], `${given[0].text} - 1`, telltale)];
    const differ = (...pair: SyntaxNode[]) => new Set(pair.flatMap((each) => typeOf(each, variables) ?? [])).size > 1;
    const swaps = given.slice(1).flatMap((second, index) => {
      const first = given[index] ?? second;
      return differ(first, second) ? [] : swapPlaces(first, second, node, 0.5);
    });
    const receiver = node.childForFieldName('object');
    const compared = /^(equals|contains|startsWith|endsWith)$/.test(callee) ? [receiver, given[0]] : [];
    // A date has no `<=`, so a bound that takes in its end is written as the opposite, denied.
    const opposite = new Map([
      ['isBefore', 'isAfter'],
      ['isAfter', 'isBefore'],
    ]).get(callee);
    const denial = node.parent?.type === 'unary_expression' ? node.parent : undefined;
    const other = `${denial ? '' : '!'}${receiver?.text}.${opposite}(${given[0]?.text})`;
    return [
      ...habitsOf(node, { name: callee, receiver }, habits),
      ...compared.flatMap((side) => sameCase(side, around(node, /^method_declaration$/))),
      ...(opposite && receiver ? [mending(subtle(replace(denial ?? node, other, 1)))] : []),
      ...(takesBounds.test(callee) ? given.flatMap((bound) => nudge(bound, 0.6)) : []),
      ...(/^(size|length)$/.test(callee) ? ['+', '-'].map((by) => replace(node, `(${node.text} ${by} 1)`, 0.3)) : []),
      ...swaps,
    ];
  },
  cast(node) {
    const narrows = /^(integral|floating_point)_type$/.test(node.childForFieldName('type')?.type ?? '');
    return narrows ? [replace(node, node.childForFieldName('value')?.text ?? '', 0.2)] : [];
  },
  name(node, variables) {
    const member = isField(node, 'field') && node.parent?.firstChild?.type !== 'this';
    const own = isField(node, 'name') || member ? undefined : variableAt(node, variables);
    if (!own) return [...lookalikesOf(node, lookalikes), ...otherWords(node, habits)];
    const alike = variables.filter(({ type, to }) => type === own.type && node.startIndex < to);
    const named = (isField: boolean) => alike.filter((each) => each.isField === isField);
    const scope = {
      variables: new Map(named(false).map(({ name, from }) => [name, from])),
      fields: new Set(named(true).map(({ name }) => name)),
    };
    return own.isField || isField(node, 'field') ? otherFields(node, scope) : otherVariables(node, scope);
  },
  jump: (node) => [replace(node, node.type === 'break_statement' ? 'continue;' : 'break;', 0.5)],
  statement(node, variables) {
    // Strings and big numbers never change, so a call whose result is dropped did nothing.
    const target = node.firstNamedChild?.childForFieldName('object') ?? null;
    const wasted = target && /^(String|Big\w+|Local\w+)$/.test(typeOf(target, variables) ?? '');
    return [
      ...(wasted
        ? [replace(node, `${target.text} = ${node.text}`, telltale, `Keep the result of ${brief(node.text)}`)]
        : []),
      replace(node, node.parent?.type === 'block' ? '' : '{}', 0.15, `Remove ${brief(node.text)}`),
    ];
  },
};
