import type { FailedResult } from '../../../experiments/checks/test-results';
import { callOf } from './calls';
import type { Cause, Link } from './cause';
import type { Flows } from './flows';
import { type Exit, Replay, type Step } from './replay';
import { Slicer } from './slicer';

/** All that one failure was seen to depend on. */
export interface Slice {
  /** The run that it was made from, with its record. */
  recorded: FailedResult;
  run: Replay;
  root: Cause;
  /** Every cause, with the fewest links that lead to it from the root. */
  distances: Map<Cause, number>;
  /** False for a long test, of which only the end was recorded. */
  isFromStart: boolean;
  /** The values that come from nothing and spoil what is made from them, as far as this failure goes. */
  isVoid(cause: Cause): boolean;
}

const mostQuoted = 3;
const shortestQuoted = 3;
const noErrorCame =
  /not (raise|throw)|nothing was thrown|to (throw|be thrown)|instead of reject|Missing expected|Expecting code to raise/i;
const commonWords = /^(true|false|null|none|undefined|nothing)$/i;

/** Undefined if the statement that failed is not in the record. */
export function sliceOf(failed: FailedResult, flows: Flows, isFromStart: boolean): Slice | undefined {
  const run = new Replay(failed.steps?.events ?? [], flows);
  const step = failingStep(run, failed);
  if (!step) return undefined;
  const slicer = new Slicer(run, flows);
  const { message } = failed.failure;
  const root = slicer.failure(step, noErrorCame.test(message));
  slicer.expand();
  // A check of a screen or of printed text reads none of the project's values itself.
  if (![...distancesFrom(root).keys()].some(({ path, step: each }) => each && path !== root.path)) {
    root.links.push(
      ...quotedResults(run, step, message).map((exit): Link => ({ to: slicer.result(exit, []), how: 'quoted' })),
      ...latestRenders(run, step).map((exit): Link => ({ to: slicer.result(exit, []), how: 'maybe' })),
    );
    slicer.expand();
  }
  const voids = voidsBlamedBy(failed.failure);
  const isVoid = ({ value }: Cause) => typeof value === 'string' && voids?.test(value) === true;
  return { recorded: failed, run, root, distances: distancesFrom(root), isFromStart, isVoid };
}

/** Working code is full of `undefined` and `None`, so they count only where the failure speaks of such a value. */
function voidsBlamedBy({ kind, type, message }: FailedResult['failure']): RegExp | undefined {
  const isCrash = kind === 'exception' && /\b(None(Type)?|null|undefined)\b|NullPointer/.test(`${type} ${message}`);
  if (isCrash) return /^(undefined|null|None)$/;
  return /\b(NaN|nan|undefined)\b/.test(message) ? /\b(NaN|nan|undefined)\b/ : undefined;
}

function failingStep({ steps }: Replay, { failure }: FailedResult): Step | undefined {
  for (const { file, line } of failure.stack.toReversed()) {
    const there = steps.filter(
      ({ frame, site }) => frame.path === file && site && site.startLine <= line && line <= site.endLine,
    );
    const step = there.findLast(({ frame }) => frame.ending === 'raised') ?? there.at(-1);
    if (step) return step;
  }
  // A runner may give the test's header for a stack. If the error was the last thing to happen, the record has its place.
  const last = steps.at(-1);
  const outermost = steps.findLast(({ frame }) => frame.ending === 'raised' && !frame.caller);
  return outermost && last && last.start <= outermost.end ? outermost : undefined;
}

/** The latest results of other files' functions that the message holds, and the failing statement does not. */
function quotedResults({ frames }: Replay, failing: Step, message: string) {
  const written = failing.site?.terms.map(({ text }) => text).join(' ') ?? '';
  const exits = [...frames.values()].flatMap(({ path, exits }) => (path === failing.frame.path ? [] : exits));
  const latest = new Map(
    exits.map((exit) => [typeof exit.value === 'string' ? exit.value.replace(/^(['"`])(.*)\1$/s, '$2') : '', exit]),
  );
  const quoted = [...latest.keys()].filter(
    (text) =>
      text.length >= shortestQuoted && !commonWords.test(text) && message.includes(text) && !written.includes(text),
  );
  const fullest = quoted.filter((text) => !quoted.some((other) => other !== text && other.includes(text)));
  return fullest.slice(-mostQuoted).flatMap((text) => latest.get(text) ?? []);
}

/** What library code last got from each function of the project that it called, as from a component. */
function latestRenders({ frames }: Replay, failing: Step): Exit[] {
  const latest = new Map<unknown, Exit>();
  for (const frame of frames.values()) {
    const exit = frame.exits.at(-1);
    const isOfProject = frame.path !== failing.frame.path && frame.caller?.frame.path === failing.frame.path;
    if (isOfProject && exit && typeof exit.value === 'number' && exit.tick <= failing.end && !callOf(frame))
      latest.set(frame.routine, exit);
  }
  return [...latest.values()];
}

function distancesFrom(root: Cause): Map<Cause, number> {
  const distances = new Map([[root, 0]]);
  for (const [cause, distance] of distances) {
    for (const { to } of cause.links) if (!distances.has(to)) distances.set(to, distance + 1);
  }
  return distances;
}

/** Where the void values that reach the failure first arose. */
export function voidSources({ root, isVoid }: Slice): Cause[] {
  const next = ({ links }: Cause) => links.flatMap(({ to, how }) => (how !== 'decision' && isVoid(to) ? to : []));
  const reached = new Set(next(root));
  for (const cause of reached) for (const each of next(cause)) reached.add(each);
  return [...reached].filter((cause) => next(cause).length === 0);
}

/** Whether a cause only hands on a value that another made. */
export function handsOn(cause: Cause): boolean {
  const seenIn = ({ value, whole }: Cause) => value ?? whole;
  const own = seenIn(cause);
  return own !== undefined && cause.links.some(({ to, how }) => how !== 'decision' && seenIn(to) === own);
}
