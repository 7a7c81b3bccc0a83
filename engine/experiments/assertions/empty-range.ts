import { type Condition, type Oracle, partsOf } from '../../languages/oracle-tree';

/** When no result could lie in the range that a postcondition gives, as in "between min and max" with min above max. */
export function emptyRangeOf(oracle: Oracle): Condition | undefined {
  if (oracle.kind !== 'post' || oracle.consequent.node !== 'and') return undefined;
  const bounds = oracle.consequent.operands
    .filter((each) => each.node === 'compare')
    .filter(({ left, right }) => left.node === 'result' && !partsOf(right).some(({ node }) => node === 'result'));
  const [low, high] = ['>', '<'].map((sign) => bounds.find(({ operator }) => operator.startsWith(sign)));
  if (!low || !high || (low.right.node === 'literal' && high.right.node === 'literal')) return undefined;
  const isClosed = low.operator === '>=' && high.operator === '<=';
  return { node: 'compare', operator: isClosed ? '>' : '>=', left: low.right, right: high.right };
}
