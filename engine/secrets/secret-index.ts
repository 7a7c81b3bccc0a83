import { holdsToken, looksRandom } from './plain-values';
import type { Secret } from './secret';
import { cutMark, type Skeleton, skeletonOf } from './skeleton';

export interface Span {
  start: number;
  end: number;
}

/** A place where a text shows a secret, or a piece of one. */
export interface Sighting extends Span {
  secret: Secret;
  /** The same place with the marks of the cuts beside it. */
  context: Span;
}

interface Entry {
  secret: Secret;
  spelling: string;
  skeleton: Skeleton;
}

/** Letters that a text has in common with a secret: from `at` in the one's skeleton, and `from` in the other's. */
interface Run {
  entry: Entry;
  at: number;
  from: number;
  length: number;
}

const gram = 4;
/** Shorter runs are found in any text, so they count only beside a cut. */
const shortestRun = 8;
const shortestWordyRun = 12;
const longestEdge = 10;
const endsInWord = /(?<!%[\dA-F]?|\\)[\p{L}\p{N}]$/u;
const startsWithWord = /^[\p{L}\p{N}]/u;

/** Finds secrets in texts that were escaped, wrapped or shortened before they got here. */
export class SecretIndex {
  private readonly grams = new Map<string, { entry: Entry; from: number }[]>();
  private readonly spellings = new Map<string, Secret>();
  /** First and last characters that are too few for `grams`. */
  private readonly heads = new Map<string, Secret>();
  private readonly tails = new Map<string, Secret>();

  constructor(secrets: Secret[]) {
    const firmLast = secrets.toSorted((a, b) => Number(a.isFirm) - Number(b.isFirm));
    for (const secret of new Map(firmLast.map((each) => [each.text, each])).values()) this.add(secret);
  }

  sightingsIn(text: string): Sighting[] {
    const skeleton = skeletonOf(text);
    const runs = this.runsIn(skeleton).filter((run) => tells(run, skeleton, text));
    return [...runs.map((run) => sightingOf(run, skeleton, text)), ...this.short(text), ...this.edges(text, skeleton)];
  }

  private add(secret: Secret): void {
    const indexed = new Set<string>();
    for (const spelling of spellingsOf(secret.text)) {
      const skeleton = skeletonOf(spelling);
      // A secret that holds what reads as an escape has another skeleton once it is escaped itself.
      if (!indexed.has(skeleton.letters)) this.addGrams({ secret, spelling, skeleton });
      indexed.add(skeleton.letters);
      if (skeleton.letters.length < shortestRun) this.spellings.set(spelling, secret);
      for (let length = 1; length <= longestEdge; length++) {
        if (isEdge(spelling.slice(0, length))) this.heads.set(spelling.slice(0, length), secret);
        if (isEdge(spelling.slice(-length))) this.tails.set(spelling.slice(-length), secret);
      }
    }
  }

  private addGrams(entry: Entry): void {
    const { letters } = entry.skeleton;
    for (let from = 0; from + gram <= letters.length; from++) {
      const key = letters.slice(from, from + gram);
      const places = this.grams.get(key) ?? [];
      this.grams.set(key, places);
      places.push({ entry, from });
    }
  }

  private runsIn({ letters }: Skeleton): Run[] {
    const runs: Run[] = [];
    for (let at = 0; at + gram <= letters.length; at++) {
      for (const { entry, from } of this.grams.get(letters.slice(at, at + gram)) ?? []) {
        const own = entry.skeleton.letters;
        if (from > 0 && own[from - 1] === letters[at - 1]) continue;
        let length = gram;
        while (from + length < own.length && own[from + length] === letters[at + length]) length++;
        runs.push({ entry, at, from, length });
      }
    }
    return runs;
  }

  /** A secret with few letters counts only as it is spelt, and a word only where it stands alone. */
  private *short(text: string): Iterable<Sighting> {
    for (const [spelling, secret] of this.spellings) {
      for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + 1)) {
        const end = start + spelling.length;
        if (looksRandom(spelling) || standsAlone(text, start, end))
          yield { start, end, secret, context: { start, end } };
      }
    }
  }

  private *edges(text: string, { letters, starts, ends }: Skeleton): Iterable<Sighting> {
    for (let at = letters.indexOf(cutMark); at >= 0; at = letters.indexOf(cutMark, at + 1)) {
      const [cutStart = 0, cutEnd = 0] = [starts[at], ends[at]];
      // Node closes the quotes before it says that there is more.
      const last =
        /['"]/.test(text.charAt(cutStart - 1)) && text.startsWith('... ', cutStart) ? cutStart - 1 : cutStart;
      for (let length = 1; length <= longestEdge; length++) {
        const [start, end] = [last - length, cutEnd + length];
        const head = start >= 0 && this.heads.get(text.slice(start, last));
        if (head && standsAlone(text, start, last))
          yield { start, end: last, secret: head, context: { start, end: cutEnd } };
        const tail = end <= text.length && this.tails.get(text.slice(cutEnd, end));
        if (tail && standsAlone(text, cutEnd, end))
          yield { start: cutEnd, end, secret: tail, context: { start: cutStart, end } };
      }
    }
  }
}

const standsAlone = (text: string, start: number, end: number): boolean =>
  !endsInWord.test(text.slice(Math.max(0, start - 3), start)) && !startsWithWord.test(text.charAt(end));

/** Brackets and quotes stand beside a cut in any shortened list. */
const isEdge = (text: string): boolean => !/^[\s[\]{}()<>'",.:]*$/.test(text);

function spellingsOf(text: string): Set<string> {
  const inJson = JSON.stringify(text).slice(1, -1);
  const inSingleQuotes = text.replace(/['\\]/g, '\\$&');
  const inUrl = encodeURIComponent(Buffer.from(text).toString());
  const inStrictUrl = inUrl.replace(/[!'()*]/g, percentEncoded);
  return new Set([text, inJson, inSingleQuotes, inUrl, inStrictUrl, inStrictUrl.replaceAll('%20', '+')]);
}

/** Whether a run gives something of its secret away, or is a likeness by chance. */
function tells(run: Run, seen: Skeleton, text: string): boolean {
  const { entry, at, from, length } = run;
  const { secret, skeleton: own } = entry;
  const [isHead, isTail] = [from === 0, from + length === own.letters.length];
  const [start = 0, end = 0] = [seen.starts[at], seen.ends[at + length - 1]];
  const { before, after } = cutsBeside(run, seen, text);
  if ((isHead && after) || (isTail && before)) return true;
  const touchesCut = (before && start - before.end <= 2) || (after && after.start - end <= 2);
  if (secret.isSecretThroughout && length > gram && touchesCut) return true;
  if (length < shortestRun) return false;

  const piece = text.slice(start, end);
  const strayGaps = gapsIn(seen, at, length) - gapsIn(own, from, length);
  // The list [1, 2, 3, 4, 5, 6, 7, 8] is no part of a key that holds 12345678.
  if (!/\p{L}/u.test(piece)) return strayGaps <= 0 && (length >= shortestWordyRun || (isHead && isTail));
  // A setting of `assertion` is not what `AssertionError` shows.
  if (isHead && isTail)
    return (
      !/^\p{L}+$/u.test(secret.text) ||
      looksRandom(secret.text) ||
      piece === secret.text ||
      standsAlone(text, start, end)
    );
  if (strayGaps > 2 + length / 16) return false;
  if (length > (own.letters.length * 2) / 3) return true;
  return secret.isSecretThroughout && (length >= shortestWordyRun || holdsToken(piece.replace(/[^A-Za-z\d]/g, '')));
}

function gapsIn({ starts, ends }: Skeleton, at: number, length: number): number {
  return starts.slice(at + 1, at + length).filter((start, index) => start > (ends[at + index] ?? 0)).length;
}

function sightingOf(run: Run, seen: Skeleton, text: string): Sighting {
  const { entry, at, from, length } = run;
  const { secret, skeleton: own } = entry;
  // The skeleton leaves out the punctuation at either end of the run, which belongs to the secret as well.
  const lead = entry.spelling.slice(own.ends[from - 1] ?? 0, own.starts[from]);
  const trail = entry.spelling.slice(own.ends[from + length - 1], own.starts[from + length]);
  let [start = 0, end = 0] = [seen.starts[at], seen.ends[at + length - 1]];
  for (const mark of [...lead].reverse())
    start -= formsOf(mark).find((form) => text.endsWith(form, start))?.length ?? 0;
  for (const mark of trail) end += formsOf(mark).find((form) => text.startsWith(form, end))?.length ?? 0;
  const { before, after } = cutsBeside(run, seen, text);
  if (before && /^[\dA-Fa-f]{0,2}$/.test(text.slice(before.end, start))) start = before.end;
  if (after && /^([%\\]\w*)?$/.test(text.slice(end, after.start))) end = after.start;
  const context = { start: before?.end === start ? before.start : start, end: after?.start === end ? after.end : end };
  return { start, end, secret, context };
}

const percentEncoded = (mark: string): string => Buffer.from(mark).toString('hex').toUpperCase().replace(/../g, '%$&');

const formsOf = (mark: string): string[] => [`\\${mark}`, percentEncoded(mark), mark];

/** The cuts on either side of a run. One that fell inside an escape leaves a digit or two of that behind. */
function cutsBeside(
  { at, length }: Run,
  { letters, starts, ends }: Skeleton,
  text: string,
): Partial<Record<'before' | 'after', Span>> {
  const spanAt = (index: number) => ({ start: starts[index] ?? 0, end: ends[index] ?? 0 });
  const before = /…([\da-f]{0,2})$/.exec(letters.slice(Math.max(0, at - 3), at))?.[1];
  const after = /^([\da-fux]{0,4})…/.exec(letters.slice(at + length, at + length + 5))?.[1];
  const isInEscape = /[%\\]/.test(text.charAt((starts[at + length] ?? 0) - 1));
  return {
    before: before === undefined ? undefined : spanAt(at - before.length - 1),
    after: after === undefined || (after && !isInEscape) ? undefined : spanAt(at + length + after.length),
  };
}
