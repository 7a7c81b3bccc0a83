import type { Observation, Snapshot } from '../../languages/observations';
import { firstDivergence, pathTo } from './snapshots';

// Private state is no behaviour. It says whose doing a difference is, and whether there may be one that no call showed.

type Places = Record<string, Snapshot>;

/** The places that both versions have, and that hold different things. `isReshaped`: one has a field that the other lacks. */
function compare(old: Places, now: Places): { differing: string[]; isReshaped: boolean } {
  const found = { differing: [] as string[], isReshaped: false };
  const walk = (path: string, first: Snapshot | undefined, second: Snapshot | undefined): void => {
    if (typeof first !== 'object' || typeof second !== 'object' || first.type !== second.type) {
      if (firstDivergence(path, first, second)) found.differing.push(path);
      return;
    }
    const [before, after] = [new Map(first.entries), new Map(second.entries)];
    for (const label of new Set([...before.keys(), ...after.keys()])) {
      if (!first.shape && before.has(label) !== after.has(label)) found.isReshaped = true;
      else walk(path ? pathTo(path, first, label) : label, before.get(label), after.get(label));
    }
  };
  walk('', { type: '', entries: Object.entries(old) }, { type: '', entries: Object.entries(now) });
  return found;
}

function at(moment: 'before' | 'after', old: Observation, now: Observation) {
  const [first, second] = [old, now].map(({ details }) => details?.state?.inside?.[moment]);
  return first && second && compare(first, second);
}

/** Another edited method has already taken the two versions to different states. */
export function startsApart(old: Observation, now: Observation): boolean {
  const start = [old, now].some(({ details }) => details?.state?.inside?.isShared) ? at('before', old, now) : undefined;
  return start !== undefined && !start.isReshaped && start.differing.length > 0;
}

/** Whatever later calls then do differently is their own doing. */
export function endsAlike(old: Observation, now: Observation): boolean {
  const end = at('after', old, now);
  return end !== undefined && !end.isReshaped && end.differing.length === 0;
}

export const mayEndApart = (old: Observation, now: Observation): boolean =>
  at('after', old, now) !== undefined && !endsAlike(old, now);

export const doubtAboutPrivate = (place: string): string =>
  `it leaves the private ${place} different, and no public call showed what comes of that`;

/** A place that the call found alike and left different. */
export function leftApart(old: Observation, now: Observation): string | undefined {
  const start = at('before', old, now);
  return start?.differing.length === 0 ? at('after', old, now)?.differing[0] : undefined;
}
