import type { SyntaxNode } from '../../syntax/grammar';
import type { Mutation } from '../language';
import {
  brief,
  commonOperatorSwaps,
  isField,
  keepOneSide,
  lookalikesOf,
  missingBreak,
  nearbyNumbers,
  type OperatorSwaps,
  offByOne,
  otherConstants,
  otherFields,
  otherVariables,
  type Rule,
  replace,
  swapOperators,
  swapPlaces,
  telltale,
} from '../mutation-kit';

const operatorSwaps: OperatorSwaps = {
  ...commonOperatorSwaps,
  ...{ '===': ['!==', '==', '>=', '<='], '!==': ['===', '!=', '<', '>'], '==': ['!=', '==='], '!=': ['==', '!=='] },
  ...{ '||': ['&&', '??'], '??': ['||'], '||=': ['??=', '='], '??=': ['||=', '='], '**': ['*'] },
};

const lookalikes = [
  ...['min max', 'some every', 'floor ceil round trunc', 'toLowerCase toUpperCase', 'startsWith endsWith includes'],
  ...['trim trimStart trimEnd', 'indexOf lastIndexOf', 'find findLast', 'push unshift', 'pop shift', 'slice splice'],
  ...['keys values entries', 'replace replaceAll', 'padStart padEnd', 'map flatMap', 'parseInt parseFloat'],
  ...['encodeURI encodeURIComponent', 'decodeURI decodeURIComponent', 'all allSettled race', 'left right', 'start end'],
];

const isSimple = (node: SyntaxNode) => /^(identifier|(member|call|subscript)_expression)$/.test(node.type);
const shifted = (node: SyntaxNode, likelihood: number): Mutation[] =>
  isSimple(node) ? offByOne(node, likelihood) : [];

/** Pages, rows and the like count from one for people, and from zero in an offset. */
const countedFromOne = (factor: SyntaxNode): Mutation[] =>
  isSimple(factor) && /(page|row|line|month|day|attempt)(no|num|number)?$/i.test(factor.text)
    ? [replace(factor, `(${factor.text} - 1)`, 1.1)]
    : [];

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
  return [replace(call, text, isAsync && parent.type !== 'return_statement' ? telltale : 0.6)];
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

/** One rule for each capture in grammars/typescript/mutations.scm. */
export const mutationRules: Record<string, Rule> = {
  condition(node) {
    // The rules for `!` and for operators flip the others already.
    if (!isSimple(node)) return [];
    const flipped = replace(node, `!${node.text}`, 0.7, `Flip the condition ${brief(node.text)}`);
    return node.type === 'call_expression' ? [flipped] : [replace(node, `${node.text} != null`, 0.8), flipped];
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
      return swaps.slice(0, 2).map((swap, place) => ({ ...swap, likelihood: place === 0 ? 1 : 1.3 }));
    }
    if (/^([=!]==?|in|instanceof)$/.test(operator.type)) return swaps;
    const dropOne = right.text === '1' ? [replace(node, left.text, 1)] : keepOneSide(node, 0.2);
    const fromOne = operator.type === '*' ? [left, right].flatMap(countedFromOne) : [];
    return [...dropOne, ...fromOne, ...swaps, ...swapPlaces(left, right, node, 0.4)];
  },
  assignment(node) {
    const sign = node.children.find(({ type }) => type === '=');
    if (!sign) return [];
    const isCondition = node.parent?.type === 'parenthesized_expression' && node.parent.parent?.type === 'if_statement';
    if (isCondition) return [replace(sign, '===', telltale)];
    const inLoop =
      /^(for|while)_/.test(node.parent?.parent?.parent?.type ?? '') ||
      /^(for|while)_/.test(node.parent?.parent?.type ?? '');
    return inLoop ? [replace(sign, '+=', 0.7)] : [];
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
    node.namedChildCount === 0 && isDictionary(node) ? [replace(node, 'Object.create(null)', 0.7)] : [],
  update: (node) => swapOperators(node, operatorSwaps),
  negation(node) {
    const operand = node.childForFieldName('argument');
    if (!operand || !/^[!-]/.test(node.text)) return [];
    const asksForNull = node.text.startsWith('!') && /^(identifier|member_expression)$/.test(operand.type);
    return [...(asksForNull ? [replace(node, `${operand.text} == null`, 0.8)] : []), replace(node, operand.text, 0.75)];
  },
  number: (node) => nearbyNumbers(node),
  boolean: (node) => [replace(node, node.type === 'true' ? 'false' : 'true', 0.6)],
  call(node) {
    const list = node.childForFieldName('arguments');
    if (list?.type !== 'arguments') return [];
    const given = list.namedChildren.filter(({ type }) => !/spread|comment|function/.test(type));
    const takesBounds = /\.(slice|splice|substring|subarray|at|charAt)$/.test(
      node.childForFieldName('function')?.text ?? '',
    );
    const sortsAsText = /\.(sort|toSorted)\(\)$/.test(node.text);
    return [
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
