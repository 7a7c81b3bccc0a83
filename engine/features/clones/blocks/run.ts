import type { Span } from '../../../languages/structure';
import { digest, type Identity } from '../comparing/identity';
import { likeness } from '../comparing/measures';
import { classOf, symbolClass } from '../comparing/profile';
import { countSteps, fields, type Outline, read } from './outline';

/** Statements that follow each other in one block, by the indices of the first and the last. */
export interface Run {
  outline: Outline;
  first: number;
  last: number;
}

export const symbolsIn = ({ outline, first, last }: Run): Int32Array =>
  outline.symbols.subarray(read(outline, first, fields.from), read(outline, last, fields.to));

/** Those of a statement, up to the first statement within it. */
export function ownSymbols(outline: Outline, step: number): Int32Array {
  const opensBlock = read(outline, step + 1, fields.parent) === step;
  const to = opensBlock ? read(outline, step + 1, fields.from) : read(outline, step, fields.to);
  return outline.symbols.subarray(read(outline, step, fields.from), to);
}

/** It starts with the indentation of its first line. */
export const extentOf = ({ outline, first, last }: Run): Span & { startLine: number; endLine: number } => ({
  start: read(outline, first, fields.start),
  end: read(outline, last, fields.end),
  startLine: read(outline, first, fields.startLine),
  endLine: read(outline, last, fields.endLine),
});

export const identityOfRun = ({ outline, first, last }: Run): Identity =>
  identityBetween(outline, read(outline, first, fields.from), read(outline, last, fields.to));

/** As a function's identity, for any stretch of a file's symbols. */
export function identityBetween({ symbols, spellings }: Outline, from: number, to: number): Identity {
  const exact = spellings.slice(from, to);
  // The brackets before the first symbol belong to what comes before.
  exact[0] = (exact[0] ?? 0) & ~0xff;
  const numbers = new Map<number, number>();
  const form = exact.map((spelling, at) => {
    if (symbols[from + at] !== symbolClass.local) return spelling;
    if (!numbers.has(spelling >> 8)) numbers.set(spelling >> 8, numbers.size);
    return ((numbers.get(spelling >> 8) ?? 0) << 8) | (spelling & 0xff);
  });
  const shape = form.map((spelling, at) =>
    classOf(symbols[from + at] ?? 0) === symbolClass.literal ? spelling | ~0xff : spelling,
  );
  return { fingerprint: digest(exact.join()), form: digest(form.join()), shape: digest(shape.join()) };
}

/** The statements that take up exactly these lines. */
export function runAt(outline: Outline, startLine: number, endLine: number): Run | undefined {
  for (let first = 0; first < countSteps(outline); first++) {
    if (read(outline, first, fields.startLine) !== startLine || read(outline, first, fields.start) < 0) continue;
    let found: Run | undefined;
    for (let last = first; last >= 0; last = read(outline, last, fields.next)) {
      if (read(outline, last, fields.endLine) === endLine) found = { outline, first, last };
    }
    return found;
  }
  return undefined;
}

/** Below this, a run cannot pass for an edited version of another. */
const leastLikeness = 0.6;

/** The run within a span of a file that is most like some symbols. */
export function closestRun(sought: Int32Array, outline: Outline, within: Span): (Run & { score: number }) | undefined {
  let best: (Run & { score: number }) | undefined;
  for (let first = 0; first < countSteps(outline); first++) {
    const start = read(outline, first, fields.start);
    if (start < within.start || read(outline, first, fields.end) > within.end) continue;
    for (let last = first; last >= 0; last = read(outline, last, fields.next)) {
      const symbols = symbolsIn({ outline, first, last });
      const most = (2 * Math.min(symbols.length, sought.length)) / (symbols.length + sought.length);
      const needed = best?.score ?? leastLikeness;
      if (most <= needed && symbols.length > sought.length) break;
      const score = most > needed ? likeness(sought, symbols) : 0;
      if (score > needed) best = { outline, first, last, score };
    }
  }
  return best;
}
