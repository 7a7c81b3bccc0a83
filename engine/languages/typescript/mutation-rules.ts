import type { SyntaxNode } from '../../syntax/grammar';
import { type CallHabits, habitsOf, otherWords, sameCase } from '../call-habits';
import type { Mutation } from '../language';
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
  type OperatorSwaps,
  offByOne,
  onlyIfMissing,
  otherConstants,
  otherFields,
  otherVariables,
  type Rule,
  replace,
  type Scope,
  subtle,
  swapOperators,
  swapPlaces,
  telltale,
} from '../mutation-kit';

const operatorSwaps: OperatorSwaps = {
  ...commonOperatorSwaps,
  '===': ['!==', '==', '>=', '<='],
  '!==': ['===', '!=', '<', '>'],
  '==': ['!=', '==='],
  '!=': ['==', '!=='],
  '||': ['&&', '??'],
  '??': ['||'],
  '||=': ['??=', '='],
  '??=': ['||=', '='],
  '**': ['*'],
};

const lookalikes = [
  'min max',
  'some every',
  'floor ceil round trunc',
  'toLowerCase toUpperCase',
  'startsWith endsWith includes',
  'trim trimStart trimEnd',
  'indexOf lastIndexOf',
  'find findLast',
  'push unshift',
  'pop shift',
  'slice splice',
  'keys values entries',
  'replace replaceAll',
  'padStart padEnd',
  'map flatMap',
  'parseInt parseFloat',
  'encodeURI encodeURIComponent',
  'decodeURI decodeURIComponent',
  'all allSettled race',
  'left right',
  'start end',
];

const habits: CallHabits = {
  lookalikes: ['getDay getDate', 'getUTCDay getUTCDate', 'asc desc', 'params query'],
  options: {},
  followers: {
    trim: ['.toLowerCase()', '.toUpperCase()'],
    toLowerCase: ['.trim()'],
    toUpperCase: ['.trim()'],
  },
};

const isSimple = (node: SyntaxNode) => /^(identifier|(member|call|subscript)_expression)$/.test(node.type);
const shifted = (node: SyntaxNode, likelihood: number): Mutation[] =>
  isSimple(node) ? offByOne(node, likelihood) : [];

function isInAsyncFunction({ parent }: SyntaxNode): boolean {
  if (!parent) return false;
  return /function|method_definition/.test(parent.type)
    ? parent.children.some(({ type }) => type === 'async')
    : isInAsyncFunction(parent);
}

/** A call's promise may be wanted as it is, so those of functions that the file marks `async` are the likeliest. */
function awaited(call: SyntaxNode): Mutation[] {
  const { parent } = call;
  const callee = call.childForFieldName('function');
  if (!parent || !callee || parent.type === 'await_expression' || !isInAsyncFunction(call)) return [];
  if (parent.type === 'member_expression' && /^(then|catch|finally)$/.test(parent.lastChild?.text ?? '')) return [];
  const name = (callee.childForFieldName('property') ?? callee).text;
  const isAsync =
    /^\w+$/.test(name) &&
    new RegExp(`\\basync\\s+(function\\s+)?${name}\\b|\\b${name}\\s*[=:]\\s*async\\b`).test(call.tree.rootNode.text);
  const standsAlone =
    /^(variable_declarator|(expression|return)_statement|(assignment|parenthesized|unary)_expression)$/;
  if (!isAsync && !standsAlone.test(parent.type)) return [];
  const text = /^(member|subscript)_/.test(parent.type) ? `(await ${call.text})` : `await ${call.text}`;
  return [subtle(replace(call, text, isAsync && parent.type !== 'return_statement' ? telltale : 0.3))];
}

/** Methods that leave their object as it was, so that a call whose result is dropped did nothing. */
const changesNothing = /^(trim\w*|to(Lower|Upper)Case|replace(All)?|pad(Start|End)|slice|substring|concat|filter|map)$/;

function resultKept(statement: SyntaxNode): Mutation[] {
  const callee = statement.firstNamedChild?.childForFieldName('function');
  const [target, method] = ['object', 'property'].map((field) => callee?.childForFieldName(field));
  if (!target || !/^(identifier|member_expression)$/.test(target.type) || !changesNothing.test(method?.text ?? ''))
    return [];
  return [
    replace(statement, `${target.text} = ${statement.text}`, telltale, `Keep the result of ${brief(statement.text)}`),
  ];
}

/** `??` may not stand beside `&&` or `||` without brackets. */
const isInChain = (node: SyntaxNode): boolean =>
  [node.parent, ...node.namedChildren].some((each) =>
    /^(&&|\|\||\?\?)$/.test(each?.childForFieldName('operator')?.type ?? ''),
  );

const isInLoop = ({ parent }: SyntaxNode): boolean =>
  parent !== null &&
  !/function|method/.test(parent.type) &&
  (/^(for|for_in|while|do)_statement$/.test(parent.type) || isInLoop(parent));

/** An object that is looked up by keys from outside also answers to `constructor` and `__proto__`. */
function isDictionary({ parent, tree }: SyntaxNode): boolean {
  const holder = parent?.childForFieldName('left') ?? parent?.childForFieldName('name');
  return holder ? tree.rootNode.text.includes(`${holder.text}[`) : false;
}

/** A hook that lists what it depends on goes stale if it leaves out a variable that it reads. */
function missingDependencies(call: SyntaxNode, { variables }: Scope): Mutation[] {
  const [body, list] = call.childForFieldName('arguments')?.namedChildren ?? [];
  if (!/\buse[A-Z]\w*$/.test(call.childForFieldName('function')?.text ?? '') || !body || list?.type !== 'array')
    return [];
  const given = list.namedChildren.map(({ text }) => text);
  const isMissing = (name: string) =>
    (variables.get(name) ?? Infinity) < call.startIndex &&
    !/^(set\p{Lu}|dispatch$)|[rR]ef$/u.test(name) &&
    !given.some((each) => each.split(/\??\./)[0] === name);
  const missing = [...new Set(body.descendantsOfType('identifier').map(({ text }) => text))].filter(isMissing);
  return missing.map((name) => mending(replace(list, `[${[...given, name].join(', ')}]`, telltale / missing.length)));
}

/** A comparator that is the wrong way round, or a sort that reorders its caller's array. */
function sorting(call: SyntaxNode, name: string, receiver: SyntaxNode | null | undefined): Mutation[] {
  if (!/^(sort|toSorted)$/.test(name)) return [];
  const parameters = call.childForFieldName('arguments')?.firstNamedChild?.childForFieldName('parameters');
  const [first, second] = parameters?.namedChildren ?? [];
  const isShared = name === 'sort' && receiver && /^(identifier|member_expression)$/.test(receiver.type);
  return [
    ...(parameters && first && second
      ? swapPlaces(first, second, parameters, 1).map((edit) => ({ ...edit, needs: undefined }))
      : []),
    ...(isShared && call.parent?.type !== 'expression_statement'
      ? [replace(receiver, `[...${receiver.text}]`, 1.2)]
      : []),
  ].map((edit) => mending(subtle(edit)));
}

/** A spread at the end overrides the fields that were written to replace its own. */
function spreadFirst(object: SyntaxNode): Mutation[] {
  const [first, last] = [object.firstNamedChild, object.lastNamedChild];
  if (!first || last?.type !== 'spread_element' || /comment/.test(first.type)) return [];
  return swapPlaces(first, last, object, first.type === 'spread_element' ? 0.7 : 1.2).map((edit) =>
    mending({ ...edit, needs: undefined }),
  );
}

/** For a variable that is only another name for an object, which the function then changes. */
function copied(declarator: SyntaxNode): Mutation[] {
  const [name, value] = ['name', 'value'].map((field) => declarator.childForFieldName(field));
  if (!name || !value || !/^\w+$/.test(name.text) || !/^(identifier|member_expression)$/.test(value.type)) return [];
  const block = around(declarator, /^statement_block$/)?.text ?? '';
  const has = (change: string) => new RegExp(`\\b${name.text}${change}`).test(block);
  const isList = has(String.raw`\.(push|pop|shift|unshift|splice|sort|reverse)\(`);
  if (!isList && !has(String.raw`(\[.*\]|\.\w+) *[-+]?= `)) return [];
  return [mending(subtle(replace(value, isList ? `[...${value.text}]` : `{ ...${value.text} }`, 1.2)))];
}

/** One rule for each capture in grammars/typescript/mutations.scm. */
export const mutationRules: Record<string, Rule> = {
  condition(node) {
    // The rules for `!` and for operators flip the others already.
    if (!isSimple(node)) return [];
    const flipped = replace(node, `!${node.text}`, 0.7, `Flip the condition ${brief(node.text)}`);
    return node.type === 'call_expression' ? [flipped] : [onlyIfMissing(node, node, '!= null'), flipped];
  },
  binary(node) {
    const [left, operator, right] = ['left', 'operator', 'right'].map((field) => node.childForFieldName(field));
    if (!left || !operator || !right) return [];
    const swaps = swapOperators(node, operatorSwaps);
    if (/^[<>]=?$/.test(operator.type)) return [...swaps, ...shifted(right, 0.3)];
    if (/^(&&|\|\||\?\?)$/.test(operator.type)) {
      const allowed = swaps.filter(({ text }) => ![text, operator.type].includes('??') || !isInChain(node));
      return [...allowed, ...keepOneSide(node, 0.35)];
    }
    if (/^[=!]==$/.test(operator.type) && /^(null|undefined)$/.test(right.type)) {
      // A check for one of the two empty values often forgets the other.
      return swaps.slice(0, 2).map((swap, place) => ({ ...swap, likelihood: place === 0 ? 1 : 1.3, isRare: false }));
    }
    if (/^(in|instanceof)$/.test(operator.type)) return swaps;
    if (/^[=!]==?$/.test(operator.type)) {
      const sides = right.type === 'number' ? [] : [left, right];
      return [...swaps, ...sides.flatMap((side) => sameCase(side, around(node, /^statement_block$/)))];
    }
    const dropOne = right.text === '1' ? [replace(node, left.text, 1)] : keepOneSide(node, 0.2);
    const fromOne = operator.type === '*' ? [left, right].flatMap(countedFromOne) : [];
    return [...dropOne, ...fromOne, ...swaps, ...swapPlaces(left, right, node, 0.4)];
  },
  assignment(node) {
    const sign = node.children.find(({ type }) => type === '=');
    if (!sign) return [];
    const isCondition = node.parent?.type === 'parenthesized_expression' && node.parent.parent?.type === 'if_statement';
    if (isCondition) return [replace(sign, '===', telltale)];
    return addingUp(node);
  },
  case: missingBreak,
  loop: (node) => swapOperators(node, { in: ['of'] }),
  pattern(node) {
    const flags = node.childForFieldName('flags')?.text ?? '';
    const replaces = /\.replace$/.test(node.parent?.parent?.childForFieldName('function')?.text ?? '');
    return [
      ...(replaces && !flags.includes('g') ? [replace(node, `${node.text}g`, telltale)] : []),
      ...(flags.includes('i') ? [] : [replace(node, `${node.text}i`, 0.3)]),
    ];
  },
  object: (node) =>
    node.namedChildCount === 0 && isDictionary(node) ? [replace(node, 'Object.create(null)', 0.7)] : spreadFirst(node),
  variable: copied,
  update: (node) => swapOperators(node, operatorSwaps),
  negation(node) {
    const operand = node.childForFieldName('argument');
    if (!operand || !/^[!-]/.test(node.text)) return [];
    const asksForNull = node.text.startsWith('!') && /^(identifier|member_expression)$/.test(operand.type);
    return [...(asksForNull ? [onlyIfMissing(node, operand, '== null')] : []), replace(node, operand.text, 0.75)];
  },
  number: (node) => nearbyNumbers(node),
  boolean: (node) => [replace(node, node.type === 'true' ? 'false' : 'true', 0.6)],
  call(node, scope) {
    const list = node.childForFieldName('arguments');
    if (list?.type !== 'arguments') return [];
    const given = list.namedChildren.filter(({ type }) => !/spread|comment|function/.test(type));
    const takesBounds = /\.(slice|splice|substring|subarray|at|charAt)$/.test(
      node.childForFieldName('function')?.text ?? '',
    );
    const sortsAsText = /\.(sort|toSorted)\(\)$/.test(node.text);
    const [receiver, method] = ['object', 'property'].map((field) =>
      node.childForFieldName('function')?.childForFieldName(field),
    );
    const name = method?.text ?? '';
    const compared = /^(includes|startsWith|endsWith)$/.test(name) ? [receiver, given[0]] : [];
    return [
      ...habitsOf(node, { name, receiver }, habits),
      ...sorting(node, name, receiver),
      ...missingDependencies(node, scope),
      ...compared.flatMap((side) => sameCase(side, around(node, /^statement_block$/))),
      ...(takesBounds ? given.flatMap((bound) => shifted(bound, 0.6)) : []),
      ...(sortsAsText ? [replace(list, '((a, b) => a - b)', telltale, 'Sort by number, with `(a, b) => a - b`')] : []),
      ...awaited(node),
      ...given.slice(1).flatMap((second, index) => swapPlaces(given[index] ?? second, second, node, 0.5)),
    ];
  },
  member(node, scope) {
    const name = node.childForFieldName('property');
    if (!name) return [];
    const isRead = !isField(node, 'left') || node.parent?.type === 'binary_expression';
    if (name.text === 'length' && isField(node, 'index') && !(node.parent && isField(node.parent, 'left')))
      return [replace(node, `${node.text} - 1`, telltale)];
    const sizes = name.text === 'length' && isRead ? ['+', '-'] : [];
    return [
      ...(node.childForFieldName('object')?.type === 'this' ? otherFields(name, scope) : []),
      ...lookalikesOf(name, lookalikes),
      ...otherWords(name, habits),
      ...otherConstants(node),
      ...sizes.map((sign) => replace(node, `(${node.text} ${sign} 1)`, 0.3)),
    ];
  },
  name(node, scope) {
    const parent = node.parent?.type ?? '';
    const isTarget = isField(node, 'left') && parent !== 'binary_expression';
    if (isField(node, 'name') || isField(node, 'parameter') || isTarget || /pattern|parameter/.test(parent)) return [];
    if (!scope.variables.has(node.text)) return lookalikesOf(node, lookalikes);
    return [...(isField(node, 'index') ? offByOne(node, 0.4) : []), ...otherVariables(node, scope)];
  },
  jump: (node) =>
    isInLoop(node) ? [replace(node, node.type === 'break_statement' ? 'continue;' : 'break;', 0.7)] : [],
  statement(node) {
    const inner = node.firstNamedChild;
    if (inner?.type === 'string') return [];
    const forgotReturn =
      node.type === 'expression_statement' && !node.nextNamedSibling && !/assignment|yield/.test(inner?.type ?? '');
    const empty = node.parent?.type === 'statement_block' ? '' : '{}';
    return [
      ...resultKept(node),
      ...(forgotReturn ? [replace(node, `return ${node.text}`, 0.5, `Return ${brief(node.text)}`)] : []),
      replace(node, empty, 0.15, `Remove ${brief(node.text)}`),
    ];
  },
};
