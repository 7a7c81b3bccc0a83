import type { Parting } from '../../../reports/explain';
import type { Unit } from '../evidence/function-index';
import type { Culprits } from './find-culprits';

/** Changes that were seen to break a test, in a new process. */
export interface Regression extends Culprits {
  /** The failing tests that pass without them. */
  testsFixed: string[];
  /** A test that passes only with them, so that they cannot simply be taken back. */
  broke?: string;
  /** What the fault may lie in: what they changed, and the new functions that they call. */
  suspects: Unit[];
  /** Those of the suspects that are at fault by themselves. */
  singledOut: Unit[];
  parting?: Parting;
}
