import { commonLength, likeness } from '../comparing/measures';
import { fields, type Outline, read } from './outline';
import { ownSymbols, type Run, symbolsIn } from './run';

/** Two statements that are less alike than this are no edit of each other. */
const sameStatement = 0.72;
/** The same for two that open a block with the same header. */
const sameCompound = 0.5;
/** How many statements of each side to step over, the likeliest first. */
const gaps = [
  [0, 0],
  [1, 1],
  [1, 0],
  [0, 1],
  [2, 1],
  [1, 2],
  [2, 0],
  [0, 2],
  [2, 2],
] as const;
/** What a symbol that only one side has costs, where one that both have gains 1. */
const missCost = 0.35;

/**
 * Widens two like statements to the longest like runs around them: along their blocks, past a few statements that
 * differ, and out to the statements that hold them. `floors` are the symbols at which the two functions start.
 */
export function growRuns(a: Run, b: Run, floors: readonly [number, number]): [Run, Run] {
  let [x, y] = [a.first, b.first];
  let best: [Run, Run] = [a, b];
  let bestGain = 0;
  for (;;) {
    const own = compare(a.outline, x, b.outline, y);
    const [before, after] = [
      extend(a.outline, x, b.outline, y, fields.previous),
      extend(a.outline, x, b.outline, y, fields.next),
    ];
    const gain = (own ?? -Infinity) + before.gain + after.gain;
    if (gain > bestGain) {
      bestGain = gain;
      best = [
        { outline: a.outline, first: before.x, last: after.x },
        { outline: b.outline, first: before.y, last: after.y },
      ];
    } else if (own === undefined && bestGain > 0) return best;
    [x, y] = [read(a.outline, x, fields.parent), read(b.outline, y, fields.parent)];
    if (x < 0 || y < 0 || read(a.outline, x, fields.from) <= floors[0] || read(b.outline, y, fields.from) <= floors[1])
      return best;
  }
}

/** Goes on in one direction while like statements come, and ends where the gain was highest. */
function extend(a: Outline, startX: number, b: Outline, startY: number, direction: number) {
  const best = { x: startX, y: startY, gain: 0 };
  let { x, y, gain } = best;
  for (let isGoing = true; isGoing; ) {
    isGoing = false;
    const [ahead, others] = [following(a, x, direction), following(b, y, direction)];
    for (const [skipped, otherSkipped] of gaps) {
      const [nextX, nextY] = [ahead[skipped], others[otherSkipped]];
      const won = nextX === undefined || nextY === undefined ? undefined : compare(a, nextX, b, nextY);
      if (nextX === undefined || nextY === undefined || won === undefined) continue;
      const [left, right] = [between(a, x, nextX), between(b, y, nextY)];
      gain += won + gainOf(commonLength(left, right), left.length + right.length);
      [x, y] = [nextX, nextY];
      if (gain > best.gain) Object.assign(best, { x, y, gain });
      isGoing = true;
      break;
    }
  }
  return best;
}

function following(outline: Outline, step: number, direction: number): number[] {
  const steps: number[] = [];
  for (let at = read(outline, step, direction); at >= 0 && steps.length < 3; at = read(outline, at, direction))
    steps.push(at);
  return steps;
}

const between = (outline: Outline, one: number, other: number): Int32Array =>
  outline.symbols.subarray(
    read(outline, Math.min(one, other), fields.to),
    read(outline, Math.max(one, other), fields.from),
  );

const gainOf = (common: number, total: number): number => common - missCost * (total - 2 * common);

function hasSameHeader(a: Outline, x: number, b: Outline, y: number): boolean {
  const opensBlock = read(a, x + 1, fields.parent) === x && read(b, y + 1, fields.parent) === y;
  return opensBlock && likeness(ownSymbols(a, x), ownSymbols(b, y)) === 1;
}

/** The gain of taking in two statements. Undefined if they are unlike. */
function compare(a: Outline, x: number, b: Outline, y: number): number | undefined {
  const [first, second] = [symbolsIn({ outline: a, first: x, last: x }), symbolsIn({ outline: b, first: y, last: y })];
  const total = first.length + second.length;
  const needed = hasSameHeader(a, x, b, y) ? sameCompound : sameStatement;
  if (2 * Math.min(first.length, second.length) < needed * total) return undefined;
  const common = commonLength(first, second);
  // One changed constant is a large part of a short statement.
  const isAlike = 2 * common >= needed * total || (common >= 2 && total - 2 * common <= 2);
  return isAlike ? gainOf(common, total) : undefined;
}
