import type { SyntaxNode } from '../../syntax/grammar';
import type { Mutation } from '../language';
import {
  brief,
  commonOperatorSwaps,
  isField,
  keepOneSide,
  lookalikesOf,
  nearbyNumbers,
  type OperatorSwaps,
  offByOne,
  otherFields,
  otherVariables,
  type Rule,
  replace,
  swapOperators,
  swapPlaces,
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

function isInAsyncFunction({ parent }: SyntaxNode): boolean {
  if (!parent) return false;
  return /function|method_definition/.test(parent.type)
    ? parent.children.some(({ type }) => type === 'async')
    : isInAsyncFunction(parent);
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
    if (/^(&&|\|\||\?\?)$/.test(operator.type)) return [...swaps, ...keepOneSide(node, 0.35)];
    if (/^([=!]==?|in|instanceof)$/.test(operator.type)) return swaps;
    const dropOne = right.text === '1' ? [replace(node, left.text, 1)] : keepOneSide(node, 0.2);
    return [...dropOne, ...swaps, ...swapPlaces(left, right, node, 0.4)];
  },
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
    const mayBePromise = /^(variable_declarator|expression_statement|return_statement)$/.test(node.parent?.type ?? '');
    return [
      ...(takesBounds ? given.flatMap((bound) => shifted(bound, 0.6)) : []),
      ...(mayBePromise && isInAsyncFunction(node) ? [replace(node, `await ${node.text}`, 0.6)] : []),
      ...given.slice(1).flatMap((second, index) => swapPlaces(given[index] ?? second, second, node, 0.5)),
    ];
  },
  member(node, scope) {
    const name = node.childForFieldName('property');
    if (!name) return [];
    const isRead = !isField(node, 'left') || node.parent?.type === 'binary_expression';
    const sizes = name.text === 'length' && isRead ? ['+', '-'] : [];
    return [
      ...(node.childForFieldName('object')?.type === 'this' ? otherFields(name, scope) : []),
      ...lookalikesOf(name, lookalikes),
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
  jump: (node) => [replace(node, node.type === 'break_statement' ? 'continue;' : 'break;', 0.7)],
  statement(node) {
    const inner = node.firstNamedChild;
    if (inner?.type === 'string') return [];
    const forgotReturn =
      node.type === 'expression_statement' && !node.nextNamedSibling && !/assignment|yield/.test(inner?.type ?? '');
    const empty = node.parent?.type === 'statement_block' ? '' : '{}';
    return [
      ...(forgotReturn ? [replace(node, `return ${node.text}`, 0.5, `Return ${brief(node.text)}`)] : []),
      replace(node, empty, 0.15, `Remove ${brief(node.text)}`),
    ];
  },
};
