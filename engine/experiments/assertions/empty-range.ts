import { type Condition, type Oracle, partsOf, type Term, valueType } from '../../languages/oracle-tree';

/** When no result could lie in the range that a postcondition gives, as in "between min and max" with min above max. */
export function emptyRangeOf(oracle: Oracle): Condition | undefined {
  if (oracle.kind !== 'post') return undefined;
  if (oracle.consequent.node !== 'and') return impossibleSize(oracle.consequent);
  const bounds = oracle.consequent.operands
    .filter((each) => each.node === 'compare')
    .filter(({ left, right }) => left.node === 'result' && !partsOf(right).some(({ node }) => node === 'result'));
  const [low, high] = ['>', '<'].map((sign) => bounds.find(({ operator }) => operator.startsWith(sign)));
  if (!low || !high || (low.right.node === 'literal' && high.right.node === 'literal')) return undefined;
  const isClosed = low.operator === '>=' && high.operator === '<=';
  return { node: 'compare', operator: isClosed ? '>' : '>=', left: low.right, right: high.right };
}

/** No result is shorter than nothing, and no piece of one is. */
function impossibleSize(claim: Condition): Condition | undefined {
  const bound = claim.node === 'all' ? claim.body : claim;
  if (bound.node !== 'compare' || bound.left.node !== 'size' || !/^(<=|==)$/.test(bound.operator)) return undefined;
  if (/^(literal|size)$/.test(bound.right.node) || partsOf(bound.right).some(({ node }) => node === 'result'))
    return undefined;
  const least: Term = {
    node: 'literal',
    value: claim.node === 'all' ? 1 : 0,
    type: valueType('integer', 'int', { nullable: false }),
  };
  return { node: 'compare', operator: '<', left: bound.right, right: least };
}
