import { accident, type Observation, type RunEvent, type Snapshot } from '../../languages/observations';
import type { Difference } from '../../reports/check';
import { doubtAboutPrivate, endsAlike, leftApart } from './inner-state';
import {
  absent,
  type Divergence,
  firstDivergence,
  type IsWritten,
  isAnswer,
  isPrivate,
  pathTo,
  toldApart,
} from './snapshots';

/** Assignments count by what they leave behind, queries by what becomes of their answers, and yields as the result. */
const notEffects = new Set<RunEvent['kind']>(['set', 'unset', 'query', 'yield']);
export const unchanged = '(unchanged)';

export const effectsOf = ({ details }: Observation): RunEvent[] =>
  details?.events.filter(({ kind }) => !notEffects.has(kind)) ?? [];

export const finished = ({ outcome }: Observation): boolean =>
  !['timed-out', 'out-of-memory', 'recursion', 'crashed'].includes(outcome);

/** How a run ended, in one line. */
export function endingOf({ outcome, detail, exception }: Observation): string {
  if (outcome === 'raised') return `raises ${exception?.type}${exception?.message ? `: ${exception.message}` : ''}`;
  if (outcome === 'completed') return 'is not defined when its module is loaded here';
  if (outcome === 'exited') return `exits with ${detail}`;
  if (outcome === 'timed-out') return `does not finish${detail ? `: ${detail}` : ''}`;
  if (outcome === 'recursion') return 'recurses without end';
  if (outcome === 'out-of-memory') return 'runs out of memory';
  return outcome === 'crashed' ? `crashes: ${detail}` : `returns ${detail ?? 'nothing'}`;
}

/** The first difference between two runs of one plan. `isShared` accepts the words that both versions spell out. */
export function firstDifference(old: Observation, now: Observation, isShared: IsWritten): Difference | undefined {
  const endings = toldApart(endingOf(old), endingOf(now));
  if (finished(old) !== finished(now)) return { aspect: 'termination', path: 'ending', ...endings };
  const isWorded = ({ exception }: Observation) => exception?.deliberate || exception?.origin === 'intended';
  const wordsDiffer = isWorded(old) && isWorded(now) && old.exception?.message !== now.exception?.message;
  const exitsDiffer = (old.outcome === 'exited') !== (now.outcome === 'exited');
  if (old.exception?.type !== now.exception?.type || wordsDiffer || exitsDiffer) {
    return { aspect: 'exception', path: 'ending', ...endings };
  }
  // How far two versions get before the same accident is no part of their behaviour.
  if (old.exception && !isWorded(old) && !isWorded(now)) return undefined;
  const as = (aspect: Difference['aspect'], found: Divergence | undefined) => found && { aspect, ...found };
  const [before, after] = [old.details?.state?.result, now.details?.state?.result];
  // The result of a run that raised is what its error carries.
  const isComparable = !old.exception || (isWorded(old) && isWorded(now));
  const result = isComparable
    ? firstDivergence(old.exception ? 'the error' : 'result', before, after, orderOf(old, isShared))
    : undefined;
  return (
    as('calls', result && differOnlyInDigests(result) ? callDivergence(callsOf(old), callsOf(now)) : undefined) ??
    as('result', result) ??
    as('state', stateDivergence(old, now, isShared)) ??
    as('result', deliveryDivergence(old, now)) ??
    as('calls', callDivergence(effectsOf(old), effectsOf(now), orderOf(old, isShared))) ??
    as('calls', momentDivergence(old, now)) ??
    as('result', endsAlike(old, now) ? undefined : laterDivergence(old, now, 'views')) ??
    as('calls', laterDivergence(old, now, 'callbacks')) ??
    as('calls', laterStateDivergence(old, now, isShared)) ??
    as('output', outputDivergence(old.details?.output ?? '', now.details?.output ?? '')) ??
    as('output', outputDivergence(old.details?.errorOutput ?? '', now.details?.errorOutput ?? '', 'standard error'))
  );
}

/** Why two runs that look alike may still be of versions that differ. */
export function unobservedBetween(old: Observation, now: Observation): string | undefined {
  const hidden = leftApart(old, now);
  if (hidden) return doubtAboutPrivate(hidden);
  const [before = {}, after = {}] = [old, now].map(({ details }) => details?.state?.guarded);
  const moved = Object.keys(before).find((statement) => statement in after && before[statement] !== after[statement]);
  const [first, second] = [before, after].map(
    (each) => (moved ? each[moved] : Object.values(each).find(Boolean)) || '',
  );
  if (first === second) return undefined;
  const change = first ? `no longer runs under ${first}` : `now runs under ${second}`;
  return `${moved ? `\`${moved.split('\n')[0]}\`` : 'it'} ${change}, and calls that come one at a time cannot show what that is for`;
}

const orderOf = (old: Observation, isWritten: IsWritten) =>
  old.details?.state?.isOrderedByChance ? undefined : isWritten;

const withoutDigests = (text: string) => text.replace(/…[0-9a-z]{5,8}\b/g, '…');

/** A long call's answer is named by a digest, which tells a reader nothing. The call's arguments do. */
const differOnlyInDigests = ({ old, new: now }: Divergence) => withoutDigests(old) === withoutDigests(now);

const callsOf = ({ details }: Observation): RunEvent[] =>
  details?.events.filter(({ kind }) => kind === 'query' || !notEffects.has(kind)) ?? [];

/** Equal results can still reach the caller differently. */
function deliveryDivergence(old: Observation, now: Observation): Divergence | undefined {
  const [before, after] = [old.details?.state, now.details?.state];
  if (!before || !after) return undefined;
  if (old.exception) {
    const how = (awaited: boolean) => (awaited ? 'raised when it is awaited' : 'raised at once');
    const differs = old.exception.deliberate && before.awaited !== after.awaited;
    return differs ? { path: 'the error', old: how(before.awaited), new: how(after.awaited) } : undefined;
  }
  const waiting = (awaited: boolean) => (awaited ? 'to be awaited' : 'given at once');
  if (before.awaited !== after.awaited)
    return { path: 'result', old: waiting(before.awaited), new: waiting(after.awaited) };
  const identity = (key: string | null) =>
    key === null ? 'a copy' : `${/^(this\.|result[.[])/.test(key) ? '' : 'the argument '}${key} itself`;
  if (before.returnedArgument !== after.returnedArgument)
    return { path: 'result', old: identity(before.returnedArgument), new: identity(after.returnedArgument) };
  const [first = {}, second = {}] = [before.sharedParts, after.sharedParts];
  // The shortest key is the outermost object, which a copy may share the parts of.
  const [key, path = ''] =
    Object.entries({ ...first, ...second })
      .filter(([each]) => each in first !== each in second)
      .sort(([a], [b]) => a.length - b.length)[0] ?? [];
  if (key === undefined) return undefined;
  return { path, old: identity(key in first ? key : null), new: identity(key in second ? key : null) };
}

function stateDivergence(old: Observation, now: Observation, isShared: IsWritten) {
  const [before, after] = [leftBehind(old, isShared), leftBehind(now, isShared)];
  // A side that left a place alone still holds what it was given, which the other may merely have put back.
  const given = (path: string, own: Observation, other: Observation) =>
    own.details?.state?.invented[path] ?? other.details?.state?.altered[path] ?? other.details?.state?.invented[path];
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    if (before.has(path) !== after.has(path) && isAnswer(path) && !given(path, old, now)) continue;
    const first = before.get(path) ?? given(path, old, now) ?? unchanged;
    const second = after.get(path) ?? given(path, now, old) ?? unchanged;
    const found = firstDivergence(path, first, second, isPrivate(path) ? undefined : orderOf(old, isShared));
    if (found) return found;
  }
  return undefined;
}

/** Every place outside the function that the run changed, with what it holds at the end. */
function leftBehind({ details }: Observation, isShared: IsWritten): Map<string, Snapshot> {
  const places = new Map<string, Snapshot>();
  if (!details?.state) return places;
  const { arguments: given, invented, altered, globals } = details.state;
  for (const [key, value] of Object.entries({ ...invented, ...given })) {
    if (Object.hasOwn(altered, key)) places.set(key, value);
    // An invented instance holds just the fields that were assigned.
    else if (typeof value !== 'string' && value.type === key)
      for (const [name, field] of value.entries) places.set(pathTo(key, value, name), field);
  }
  for (const [name, value] of Object.entries(globals)) if (isShared(name)) places.set(name, value);
  for (const { kind, target, arguments: values } of details.events) {
    if (kind === 'set' || kind === 'unset') places.set(target, values[0]?.[1] ?? '(deleted)');
  }
  return places;
}

function callDivergence(old: RunEvent[], now: RunEvent[], isWritten?: IsWritten): Divergence | undefined {
  for (let at = 0; at < Math.max(old.length, now.length); at++) {
    const [before, after, path] = [old[at], now[at], `call ${at + 1}`];
    if (!before || !after || before.target !== after.target) {
      return { path, ...toldApart(before?.text ?? absent, after?.text ?? absent) };
    }
    const argumentsOf = (event: RunEvent): Snapshot => ({ type: '', shape: 'sequence', entries: event.arguments });
    const found = firstDivergence(
      `${path}, ${before.target}: arguments`,
      argumentsOf(before),
      argumentsOf(after),
      isWritten,
    );
    if (found) return found;
  }
  return undefined;
}

/** The same effects may still come at other moments: before an assignment to what they are handed, or before a `yield`. */
function momentDivergence(old: Observation, now: Observation): Divergence | undefined {
  const yieldsBefore = ({ details }: Observation, effect: RunEvent) =>
    details?.events.slice(0, details.events.indexOf(effect)).filter(({ kind }) => kind === 'yield').length;
  const others = effectsOf(now);
  for (const [at, before] of effectsOf(old).entries()) {
    const [after = before, path] = [others[at], `call ${at + 1}, ${before.target}`];
    const places = before.kind === 'log' ? [] : Object.keys({ ...before.held, ...after.held });
    // A side that has not assigned to a place still holds what it was given.
    const heldAt = (event: RunEvent, place: string) =>
      event.held?.[place] ??
      old.details?.state?.invented[place] ??
      now.details?.state?.invented[place] ??
      'as it was given';
    const found = places
      .map((place) => firstDivergence(`at ${path}: ${place}`, heldAt(before, place), heldAt(after, place)))
      .find(Boolean);
    if (found) return found;
    const [first, second] = [yieldsBefore(old, before), yieldsBefore(now, after)];
    const when = (count = 0) => (count === 0 ? 'made before the first yield' : `made after yield ${count}`);
    if (first !== second && before.kind !== 'log') return { path, old: when(first), new: when(second) };
  }
  return undefined;
}

const isAccident = (result: Snapshot) => typeof result === 'string' && result.startsWith(accident);

/** Only where both sides have one, since a named function may do the same, and where the old one could run. */
function laterDivergence(old: Observation, now: Observation, kind: 'callbacks' | 'views'): Divergence | undefined {
  const after = now.details?.state?.[kind] ?? {};
  const pathOf = (name: string) => (kind === 'views' ? name : `the result of ${name}`);
  return Object.entries(old.details?.state?.[kind] ?? {})
    .filter(([, result]) => !isAccident(result))
    .map(([name, result]) => firstDivergence(pathOf(name), result, after[name] ?? result))
    .find(Boolean);
}

/** What the callbacks left behind, if both sides had the same ones and each ran to its end. */
function laterStateDivergence(old: Observation, now: Observation, isShared: IsWritten) {
  const [before, after] = [old, now].map(({ details, ...rest }) => {
    if (!details?.state?.afterCallbacks || Object.values(details.state.callbacks).some(isAccident)) return undefined;
    const { assigned: events, ...left } = details.state.afterCallbacks;
    const state = { ...details.state, ...left, arguments: {} };
    return { ...rest, details: { ...details, events, state }, names: Object.keys(state.callbacks).sort() };
  });
  if (!before || !after || before.names.join() !== after.names.join()) return undefined;
  const found = stateDivergence(before, after, isShared);
  return found && { ...found, path: `${found.path}, once its callbacks had run,` };
}

function outputDivergence(old: string, now: string, stream = 'output'): Divergence | undefined {
  if (old === now) return undefined;
  const [before = [], after = []] = [old, now].map((text) => text.match(/.*\n|.+/g) ?? [text]);
  let at = 0;
  while (at < before.length && before[at] === after[at]) at++;
  const shown = (line: string | undefined) => (line ? JSON.stringify(line) : absent);
  return { path: `${stream}, line ${at + 1}`, ...toldApart(shown(before[at]), shown(after[at])) };
}
