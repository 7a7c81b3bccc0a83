import { type Condition, childrenOf, partsOf, type Term } from '../../../languages/oracle-tree';
import { not } from './typing';

/** Whether it looks into a value just found to be null, or of a type that it cannot have. TypeScript refuses that. */
export function hasDeadBranch(condition: Condition): boolean {
  return partsOf(condition).some((part) => {
    if (part.node !== 'and' && part.node !== 'or') return false;
    const lost = part.operands.flatMap((operand) => lostIf(part.node === 'and' ? operand : not(operand)));
    return partsOf(part).some((each) => looksInto(each) && lost.some((term) => childrenOf(each).includes(term)));
  });
}

/** The values of which nothing can be asked once a condition holds. */
function lostIf(condition: Condition): Term[] {
  const test = condition.node === 'not' ? condition.operand : condition;
  if (isNullTest(test)) return test === condition && test.node === 'is' ? [test.of] : [];
  if (test.node !== 'instance' || test.type.kind === 'integer' || test.of.type.kind === 'unknown') return [];
  return (test.type.kind === test.of.type.kind) === (test === condition) ? [] : [test.of];
}

const isNullTest = (part: Condition | Term): boolean =>
  part.node === 'is' && (part.quality === 'null' || part.quality === 'undefined');

const looksInto = (part: Condition | Term): boolean =>
  !isNullTest(part) && ['member', 'size', 'is', 'contains', 'any', 'all'].includes(part.node);
