import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Outermost, TopLevel, TopStatement } from '../../../languages/top-level';

/** A text as statements, which lie end to end. Only comments and white space follow the last. */
export interface Cut {
  text: string;
  outermost: Outermost[];
}

/** Parsing this much at a time keeps the tree small, and lets a cancel be heard. */
const stretchLength = 64_000;

const startOf = ({ parts }: Outermost) => parts[0]?.start ?? 0;
const endOf = ({ parts }: Outermost) => parts.at(-1)?.end ?? 0;

/** What the text has in common with a `known` one, at its start and its end, is not parsed again. */
export async function cutText(text: string, topLevel: TopLevel, known?: Cut, signal?: AbortSignal): Promise<Cut> {
  const { head, tail } = known ? sharedWith(known, text) : { head: [], tail: [] };
  const tailAt = new Map(tail.map((each, at) => [startOf(each), at]));
  const outermost = [...head];
  for (let length = stretchLength; ; ) {
    await nextTurn(undefined, { signal });
    const last = outermost.at(-1);
    const from = last ? endOf(last) : 0;
    const to = likelyBoundary(text, from + length);
    const isRest = to === text.length;
    const read = topLevel.read(text.slice(from, to)).map((each) => moved(each, from));
    const settled = isRest ? read : beforeBreak(read);
    for (const each of settled) {
      const at = tailAt.get(startOf(each));
      if (at !== undefined && !each.hasError) return { text, outermost: outermost.concat(tail.slice(at)) };
      outermost.push(each);
    }
    if (isRest) return { text, outermost };
    length = settled.length > 0 ? stretchLength : 8 * length;
  }
}

/** The end of the next line that an unindented word follows. A wrong guess costs only the time to recover from it. */
function likelyBoundary(text: string, from: number): number {
  const boundary = /\n(?=[\w$@]|\/\*)/g;
  boundary.lastIndex = from;
  return boundary.exec(text)?.index ?? text.length;
}

/** The last statement before an error or the end may be only the start of a longer one. */
function beforeBreak(read: Outermost[]): Outermost[] {
  const broken = read.findIndex(({ hasError }) => hasError);
  return read.slice(0, Math.max(0, (broken < 0 ? read.length : broken) - 1));
}

function sharedWith(known: Cut, text: string): { head: Outermost[]; tail: Outermost[] } {
  const shortest = Math.min(text.length, known.text.length);
  const growth = text.length - known.text.length;
  let first = 0;
  while (first < shortest && text.charCodeAt(first) === known.text.charCodeAt(first)) first++;
  let last = known.text.length;
  while (known.text.length - last < shortest - first && known.text[last - 1] === text[last - 1 + growth]) last--;
  return {
    head: beforeBreak(known.outermost.filter((each) => endOf(each) <= first)),
    tail: known.outermost.filter((each) => startOf(each) >= last).map((each) => moved(each, growth)),
  };
}

const moved = ({ parts, hasError }: Outermost, by: number): Outermost => ({
  parts: parts.map((each): TopStatement => ({ ...each, start: each.start + by, end: each.end + by })),
  hasError,
});
