import type { LiveCall } from '../../languages/recording';
import type { TestResult } from '../../languages/testing';
import { type Disagreement, disagreements, haveSameInputs, inputDisagreements } from './compare-calls';
import type { IsWritten } from './snapshots';

/** The same call in two runs of one test. */
interface CallPair {
  old: LiveCall;
  new: LiveCall;
  /** Its function's place among those recorded, and its own among that function's calls. */
  key: string;
}

export type Dispute = CallPair & { disagreement: Disagreement };

/** By call, the places that differ between two runs of the same code, such as times and random ids. */
export type Noise = Map<string, Set<string>>;

export function pairCalls(old: TestResult, now: TestResult): CallPair[] {
  const keyed = ({ recorded }: TestResult) => {
    const counts = new Map<number, number>();
    return (recorded?.calls ?? []).map((call): [string, LiveCall] => {
      const count = counts.get(call.watch) ?? 0;
      counts.set(call.watch, count + 1);
      return [`${call.watch}.${count}`, call];
    });
  };
  const others = new Map(keyed(now));
  return keyed(old).flatMap(([key, call]) => {
    const other = others.get(key);
    return other ? [{ old: call, new: other, key }] : [];
  });
}

export function noiseBetween(...reruns: [TestResult, TestResult][]): Noise {
  const noise: Noise = new Map();
  for (const { key, old, new: again } of reruns.flatMap(([first, second]) => pairCalls(first, second))) {
    const places = [...inputDisagreements(old, again), ...disagreements(old, again, () => false)].map(
      ({ path }) => path,
    );
    noise.set(key, new Set([...(noise.get(key) ?? []), ...places]));
  }
  return noise;
}

/** The calls that were handed the same, and that the old version could work with. */
export function comparableCalls(old: TestResult, now: TestResult, noise: Noise): CallPair[] {
  const wasVaried = old.recorded?.calls.some(({ isVaried }) => isVaried);
  const countIn = ({ recorded }: TestResult, { watch }: LiveCall) =>
    recorded?.calls.filter((each) => each.watch === watch).length;
  return pairCalls(old, now).filter(
    (pair) =>
      // Where one version is called more often, as a component may be, only the first calls are surely the same one.
      (pair.key.endsWith('.0') || countIn(old, pair.old) === countIn(now, pair.new)) &&
      haveSameInputs(pair.old, pair.new, noise.get(pair.key) ?? new Set()) &&
      !(wasVaried && pair.old.error && !pair.old.error.deliberate),
  );
}

export const disputesIn = (pairs: CallPair[], noise: Noise, isWritten: IsWritten): Dispute[] =>
  pairs.flatMap((pair) =>
    disagreements(pair.old, pair.new, isWritten)
      .filter(({ path }) => !noise.get(pair.key)?.has(path))
      .map((disagreement) => ({ ...pair, disagreement })),
  );
