import type { DocumentedFunction } from '../../languages/contracts';
import { conditionsOf, exampleIn, isWritten, type Oracle, partsOf } from '../../languages/oracle-tree';
import type { LiveCall } from '../../languages/recording';
import { assertionBudget } from '../thresholds';
import { receiverPlace } from './condition-clues';
import { evaluate, type Known } from './evaluate';
import type { Ruling } from './judge';
import { type MadeCall, spelt } from './made-call';

/** Code that someone wrote means what it says, and "does not modify" has one reading, however often it fails. */
export const mayBeMisread = (oracle: Oracle): boolean =>
  !isWritten(oracle) &&
  !exampleIn(oracle) &&
  !conditionsOf(oracle)
    .flatMap(partsOf)
    .some(({ node }) => node === 'unchanged');

/**
 * Code that is in use is not wrong on nearly every call. A call that a guard leaves alone speaks for the reading, since
 * the guard then tells calls apart.
 */
export function failsNearlyAlways(oracle: Oracle, calls: MadeCall[], rulings: Ruling[]): boolean {
  const isGuarded = oracle.kind !== 'post' || oracle.guard !== undefined;
  // Calls that differ only in the steps that their instance was taken through are often one and the same.
  const countOf = (wanted: Ruling) => {
    const own = calls.filter(({ ending }, at) => ending === 'returned' && rulings[at] === wanted);
    return new Set(
      own.map(
        (made) =>
          made.shown +
          spelt(
            made,
            [...made.inputs.keys()].filter((place) => place !== receiverPlace),
          ),
      ),
    ).size;
  };
  const against = countOf('contradicts');
  const others = countOf('supports') + (isGuarded ? countOf('unmet') : 0);
  // An exception that does come, where the reading says so, shows that the reading is about the right thing.
  const wasThrown = oracle.kind === 'throws' && rulings.includes('supports');
  const { leastCalls, share } = assertionBudget.misreading;
  return mayBeMisread(oracle) && !wasThrown && against >= leastCalls && against >= share * (against + others);
}

/** Whether a call that a test made goes against an oracle, although it kept the preconditions among `all`. */
export function goesAgainst(call: LiveCall, oracle: Oracle, all: Oracle[], target: DocumentedFunction): boolean {
  const { inputs, inputsAfter, result, ending } = call;
  const knownFrom = (named: LiveCall['inputs']): Known => ({
    parameters: Object.fromEntries(named),
    receiver: target.isStatic || target.role === 'constructor' ? undefined : named[0]?.[1],
    result,
  });
  const before = knownFrom(inputs);
  const isUnfit = all.some((each) => each.kind === 'pre' && evaluate(each.condition, before) === false);
  if (ending !== 'returned' || isUnfit || oracle.kind === 'pre') return false;
  if (oracle.kind === 'throws') return evaluate(oracle.condition, before) === true;
  const side = oracle.guard ? evaluate(oracle.guard, before) : true;
  const promised = side === undefined ? undefined : side ? oracle.consequent : oracle.alternative;
  const states = [before, knownFrom([...inputs, ...inputsAfter])];
  return promised !== undefined && states.every((known) => evaluate(promised, known) === false);
}
