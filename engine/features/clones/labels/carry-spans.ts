import { diffArrays } from 'diff';
import type { Span, Token } from '../../../languages/structure';
import { overlaps } from '../explaining/segment';

/** One version of a function. The tokens' offsets are in `source`. */
export interface Version {
  source: string;
  tokens: Token[];
}

interface Word extends Span {
  key: string;
  line: number;
}

/**
 * Says where a span of the old text is in the new one: nowhere if most of it has gone, and in several places if new
 * lines have come between its own. Layout, comments and renamed locals make no difference.
 */
export function spanCarrier(old: Version, now: Version): (span: Span) => Span[] {
  if (old.source === now.source) return ({ start, end }) => [{ start, end }];
  const [before, after] = [wordsOf(old, now), wordsOf(now, old)];
  const successors = align(before, after);
  const inherited = new Set(successors.values());
  return (span) => {
    const own = before.filter((word) => overlaps(word, span));
    const unchanged = own.filter((word) => successors.get(word)?.key === word.key);
    if (unchanged.length * 2 <= own.length) return [];
    const kept = new Set(own.flatMap((word) => successors.get(word) ?? []));
    const lines = new Set([...kept].map(({ line }) => line));
    const pieces: Span[] = [];
    let open: Span | undefined;
    for (const word of after) {
      if (kept.has(word)) {
        open ??= { start: word.start, end: word.end };
        if (open !== pieces.at(-1)) pieces.push(open);
        open.end = word.end;
      } else if (inherited.has(word) || !lines.has(word.line)) open = undefined;
    }
    return pieces;
  };
}

function wordsOf({ source, tokens }: Version, other: Version): Word[] {
  const known = new Set(other.tokens.map(({ text }) => text));
  let [line, read] = [0, 0];
  return tokens
    .filter(({ start, end }) => start < end)
    .map(({ start, end, text, kind }) => {
      line += source.slice(read, start).split('\n').length - 1;
      read = start;
      return { start, end, line, key: kind === 'local' && !known.has(text) ? '' : text };
    });
}

/** Whole lines first, since tokens alone would tie a statement to a new one that merely starts alike. */
function align(before: Word[], after: Word[]): Map<Word, Word> {
  const successors = new Map<Word, Word>();
  const tie = (old: Word[], now: Word[]): void => {
    for (const [at, word] of old.entries()) if (now[at]) successors.set(word, now[at]);
  };
  const keyOf = (line: Word[]) => JSON.stringify(line.map(({ key }) => key));
  const hunks = compare(linesOf(before), linesOf(after), keyOf, tie);
  const [gone, come] = [hunks.flatMap(([old]) => old), hunks.flatMap(([, now]) => now)];
  const moved = new Set<Word[]>();
  for (const line of gone) {
    const again = come.find((each) => !moved.has(each) && keyOf(each) === keyOf(line));
    if (!again) continue;
    tie(line, again);
    moved.add(line).add(again);
  }
  for (const hunk of hunks) {
    const [old = [], now = []] = hunk.map((lines) => lines.filter((line) => !moved.has(line)).flat());
    const edits = compare(
      old,
      now,
      ({ key }) => key,
      (word, same) => tie([word], [same]),
    );
    for (const [replaced, by] of edits) if (replaced.length === by.length) tie(replaced, by);
  }
  return successors;
}

/** Tells `onSame` of what is on both sides, and returns the stretches that differ. */
function compare<T>(old: T[], now: T[], keyOf: (item: T) => string, onSame: (old: T, now: T) => void): [T[], T[]][] {
  const [olds, news] = [[...old], [...now]];
  const hunks: [T[], T[]][] = [[[], []]];
  for (const { added, removed, count } of diffArrays(old.map(keyOf), now.map(keyOf))) {
    if (removed) hunks.at(-1)?.[0].push(...olds.splice(0, count));
    else if (added) hunks.at(-1)?.[1].push(...news.splice(0, count));
    else {
      const same = news.splice(0, count);
      for (const [at, item] of olds.splice(0, count).entries()) onSame(item, same[at] ?? item);
      hunks.push([[], []]);
    }
  }
  return hunks;
}

function linesOf(words: Word[]): Word[][] {
  const lines: Word[][] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last?.[0]?.line === word.line) last.push(word);
    else lines.push([word]);
  }
  return lines;
}
