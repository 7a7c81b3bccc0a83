import type { Snapshot } from '../../languages/observations';
import type { LiveCall } from '../../languages/recording';
import type { Difference } from '../../reports/check';
import { firstDivergence, type IsWritten, notLoaded, pathTo, reordering, showSnapshot, toldApart } from './snapshots';

/** A place at which two calls differ. A hidden one is no behaviour, but it may lead to some that nothing here saw. */
export type Disagreement = Difference & { isHidden: boolean };

const unseen = '(unseen)';

/** Whether the two calls were handed the same, as far as callers can tell, but for the places that always vary. */
export function haveSameInputs(old: LiveCall, now: LiveCall, noise: ReadonlySet<string>): boolean {
  if (old.inputs.length !== now.inputs.length) return false;
  return inputDisagreements(old, now).every(({ isHidden, path }) => isHidden || noise.has(path));
}

export const inputDisagreements = (old: LiveCall, now: LiveCall): Disagreement[] =>
  old.inputs.flatMap(([name, value], at) => walk('state', `given ${name}`, value, now.inputs[at]?.[1], false));

/** Every place at which the outcomes of two calls differ, the plainest to a caller first. */
export function disagreements(old: LiveCall, now: LiveCall, isWritten?: IsWritten): Disagreement[] {
  const endings: Disagreement = {
    aspect: 'exception',
    path: 'ending',
    ...toldApart(endingOf(old), endingOf(now)),
    isHidden: old.ending === 'unfinished' || now.ending === 'unfinished',
  };
  const isWorded = old.error?.deliberate && now.error?.deliberate;
  const wordsDiffer = isWorded && old.error?.message !== now.error?.message;
  if (old.ending !== now.ending || old.error?.type !== now.error?.type || wordsDiffer) return [endings];
  // How far two versions get before the same accident is no part of their behaviour.
  if (old.ending === 'unfinished' || (old.error && !isWorded)) return [];
  const outside = [...new Set([...Object.keys(old.outside), ...Object.keys(now.outside)])];
  return [
    ...walk('result', 'result', old.result, now.result, false, isWritten),
    ...old.inputsAfter.flatMap(([name, value], at) =>
      walk('state', name, value, now.inputsAfter[at]?.[1], false, isWritten),
    ),
    ...outside.flatMap((name) => {
      const [before, after] = [old.outside[name], now.outside[name]];
      // A variable that one version does not mention was not looked at there.
      const isHidden = name.startsWith('_') || before === undefined || after === undefined;
      return walk(name === 'output' ? 'output' : 'state', name, before, after, isHidden);
    }),
  ];
}

export function endingOf({ ending, error, result }: LiveCall): string {
  if (error) return `raises ${error.type}${error.message ? `: ${error.message}` : ''}`;
  return ending === 'unfinished' ? 'does not finish' : `returns ${showLive(result)}`;
}

/** As a caller sees it. */
export function showLive(snapshot: Snapshot | undefined): string {
  const visible = (each: Snapshot): Snapshot =>
    typeof each === 'string'
      ? each
      : {
          ...each,
          entries: each.entries
            .filter(
              ([label, part]) =>
                !isHiddenIn(each, label) && part !== notLoaded && !(isInstance(each) && label.startsWith('[')),
            )
            .map(([label, part]) => [label, visible(part)]),
        };
  return snapshot === undefined ? 'nothing' : showSnapshot(visible(snapshot));
}

export const holdsUnseen = (snapshot: Snapshot | undefined): boolean =>
  typeof snapshot === 'object' ? snapshot.entries.some(([, part]) => holdsUnseen(part)) : snapshot === unseen;

type Whole = Exclude<Snapshot, string>;

const isInstance = ({ shape, type }: Whole) => !shape && type !== '{}';
const isHiddenIn = (whole: Whole, label: string) => isInstance(whole) && label.startsWith('_');

function walk(
  aspect: Difference['aspect'],
  path: string,
  old: Snapshot | undefined,
  now: Snapshot | undefined,
  isHidden: boolean,
  isWritten?: IsWritten,
): Disagreement[] {
  if (old === notLoaded || now === notLoaded) return [];
  if (typeof old !== 'object' || typeof now !== 'object' || old.type !== now.type || old.shape === 'set') {
    // Where a snapshot was cut off depends on all that came before it.
    const isCut = [old, now].some(
      (each) => typeof each === 'string' && /^(<\w+ …>|<cycle \d+ up>|\(unseen\))$/.test(each),
    );
    const shown = toldApart(showLive(old), showLive(now));
    return firstDivergence(path, old, now) ? [{ aspect, path, ...shown, isHidden: isHidden || isCut }] : [];
  }
  const [before, after] = [new Map(old.entries), new Map(now.entries)];
  const found = [...new Set([...before.keys(), ...after.keys()])].flatMap((label) => {
    // A field that one side lacks may be a private one of a class in another file.
    const isOneSided = isInstance(old) && before.has(label) !== after.has(label);
    const inner = pathTo(path, old, label);
    return walk(
      aspect,
      inner,
      before.get(label),
      after.get(label),
      isHidden || isOneSided || isHiddenIn(old, label),
      isWritten,
    );
  });
  const order = found.length === 0 && isWritten && reordering(path, old, now, isWritten);
  return order ? [{ aspect, ...order, isHidden }] : found;
}
