import { diffArrays } from 'diff';
import { followSpan } from '../run/follow-span';

/** Lines that give way to others. `at` counts from 0. */
interface Change {
  at: number;
  count: number;
  lines: string[];
}

/** `changed`: the lines no longer read as they did. `unclear`: they stand somewhere, but perhaps as other code. */
export interface Obstacle {
  kind: 'changed' | 'unclear';
  /** In the original, from 1. */
  startLine: number;
  endLine: number;
}

/** Stand before the first line and after the last, so that the ends of a text can be neighbours too. */
const [top, bottom] = ['\0top', '\0bottom'];

/** Makes in `current` the changes that turn `original` into `edited`, or says which of them has lost its place. */
export function followEdit(original: string, edited: string, current: string): string | Obstacle {
  const [base = [], target = [], now = []] = [original, edited, current].map((text) => [
    top,
    ...text.split('\n'),
    bottom,
  ]);
  let result = now;
  for (const { at, count, lines } of changesBetween(base, target).reverse()) {
    const [start, end] = count > 0 ? [at, at + count] : neighboursOf(at, base);
    const place = original === current ? start : placeOf(start, end, base, now, count > 0);
    if (typeof place !== 'number') {
      return { kind: place, startLine: Math.max(1, start), endLine: Math.min(end - 1, base.length - 2) };
    }
    result = result.toSpliced(place + at - start, count, ...lines);
  }
  return result.slice(1, -1).join('\n');
}

/** A new test and its import are two changes, and what lies between them is free to be edited. */
function changesBetween(base: string[], target: string[]): Change[] {
  const changes: Change[] = [];
  let at = 0;
  for (const { added, removed, value } of diffArrays(base, target)) {
    const last = changes.at(-1);
    if (added && last && last.at + last.count === at) last.lines = value;
    else if (added) changes.push({ at, count: 0, lines: value });
    else if (removed) changes.push({ at, count: value.length, lines: [] });
    if (!added) at += value.length;
  }
  return changes;
}

/** New lines belong between two that say something. If anything has come between those, it might be cut in two. */
function neighboursOf(at: number, base: string[]): [start: number, end: number] {
  const start = base.findLastIndex((line, index) => index < at && saysSomething(line));
  return [start, base.findIndex((line, index) => index >= at && saysSomething(line)) + 1];
}

const saysSomething = (line: string): boolean => line.trim() !== '';

/**
 * Equal text is not enough, since the same line may stand in other code, and a diff alone may pair the wrong two. So
 * the two places must be tied, and to no other: with their unchanged surroundings, the lines are unique in both texts.
 */
function placeOf(
  start: number,
  end: number,
  base: string[],
  now: string[],
  needsNeighbour: boolean,
): number | Obstacle['kind'] {
  const [baseText = '', nowText = ''] = [base, now].map((lines) => lines.join('\n'));
  const own = base.slice(start, end);
  const placesIn = (lines: string[]) =>
    [...lines.keys()].filter((place) => own.every((line, offset) => lines[place + offset] === line));
  const places = placesIn(now);
  const paired = followSpan({ startLine: start + 1, endLine: end }, baseText, nowText).startLine - 1;
  if (!places.includes(paired)) return 'changed';

  const areTied = (from: number, to: number) => {
    let [first, last] = [from, from + own.length];
    while (first > 0 && base[first - 1] === now[first - 1 + to - from]) first--;
    while (last < base.length && base[last] === now[last + to - from]) last++;
    const hasNeighbour = [...base.slice(first, from), ...base.slice(from + own.length, last)].some(saysSomething);
    const stretch = base.slice(first, last).join('\n');
    return (hasNeighbour || !needsNeighbour) && occursOnce(stretch, baseText) && occursOnce(stretch, nowText);
  };
  const hasRival =
    places.some((to) => to !== paired && areTied(start, to)) ||
    placesIn(base).some((from) => from !== start && areTied(from, paired));
  return areTied(start, paired) && !hasRival ? paired : 'unclear';
}

function occursOnce(stretch: string, text: string): boolean {
  const [whole, part] = [`\n${text}\n`, `\n${stretch}\n`];
  return whole.indexOf(part) === whole.lastIndexOf(part);
}
