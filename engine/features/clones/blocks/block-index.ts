import { mix } from '../comparing/measures';
import { encloses, type Member } from '../indexing/clone-graph';
import { type BlockPair, pairOf, steady } from './block';
import { growRuns } from './grow-runs';
import { countSteps, fields, firstAbove, type Outline, read } from './outline';
import type { Run } from './run';

/** A file, with the function that holds each of its statements. */
interface Entry {
  id: number;
  outline: Outline;
  holders: (Member | undefined)[];
  pairs: Set<BlockPair>;
}

/** Two statements are looked at if this many symbols from their starts are the same, constants aside. */
const seedLength = 10;
/** They are compared if the sameness goes on for this many, in either direction. */
const leastUnbroken = 14;
/** A seed that many share is an idiom, and comparing them all would take quadratic time. */
const mostPerSeed = 8;
const stepsPerFile = 2 ** 20;

/** The runs of statements that repeat in different functions. Files come and go one by one. */
export class BlockIndex {
  readonly pairs = new Set<BlockPair>();
  private readonly entries = new Map<string, Entry>();
  private readonly byId = new Map<number, Entry>();
  /** Each value stands for a file and a statement. */
  private readonly bySeed = new Map<number, number | number[]>();
  private nextId = 0;

  add(path: string, outline: Outline, members: readonly Member[]): void {
    this.remove(path);
    const entry = entryFor(this.nextId++, outline, members);
    this.entries.set(path, entry);
    this.byId.set(entry.id, entry);
    for (const pair of this.search(entry, true)) {
      for (const { path } of [pair.a, pair.b]) this.entries.get(path)?.pairs.add(pair);
      this.pairs.add(pair);
    }
  }

  remove(path: string): void {
    const entry = this.entries.get(path);
    if (!entry) return;
    for (const pair of entry.pairs) {
      for (const { path } of [pair.a, pair.b]) this.entries.get(path)?.pairs.delete(pair);
      this.pairs.delete(pair);
    }
    for (let step = 0; step < countSteps(entry.outline); step++) {
      const seed = seedAt(entry, step);
      if (seed === undefined) continue;
      const others = this.placesOf(seed).filter((place) => Math.floor(place / stepsPerFile) !== entry.id);
      if (others.length > 0) this.bySeed.set(seed, others);
      else this.bySeed.delete(seed);
    }
    this.entries.delete(path);
    this.byId.delete(entry.id);
  }

  /** What some functions of a file that is not held, such as an earlier version, repeat. Theirs is each pair's `a`. */
  matches(outline: Outline, members: readonly Member[]): BlockPair[] {
    return this.search(entryFor(-1, outline, members), false);
  }

  private placesOf(seed: number): number[] {
    const held = this.bySeed.get(seed) ?? [];
    return typeof held === 'number' ? [held] : held;
  }

  private search(entry: Entry, joins: boolean): BlockPair[] {
    const pairs: BlockPair[] = [];
    const { outline } = entry;
    let grown: [Run, Run][] = [];
    for (let step = 0; step < countSteps(outline); step++) {
      const [seed, holder] = [seedAt(entry, step), entry.holders[step]];
      if (seed === undefined || !holder) continue;
      const place = entry.id * stepsPerFile + step;
      if (!this.bySeed.has(seed)) {
        if (joins) this.bySeed.set(seed, place);
        continue;
      }
      const places = this.placesOf(seed);
      grown = grown.filter(([own]) => takesIn(own, outline, step));
      for (const known of places.slice(0, mostPerSeed)) {
        const [other, at] = [this.byId.get(Math.floor(known / stepsPerFile)), known % stepsPerFile];
        const twin = other?.holders[at];
        if (!other || !twin || !areApart(holder, twin)) continue;
        if (grown.some(([, theirs]) => takesIn(theirs, other.outline, at))) continue;
        if (unbrokenLength(outline, step, other.outline, at) < leastUnbroken) continue;
        const runs = growRuns({ outline, first: step, last: step }, { outline: other.outline, first: at, last: at }, [
          floorOf(entry, step),
          floorOf(other, at),
        ]);
        grown.push(runs);
        const pair = pairOf(runs, holder, twin);
        if (pair) pairs.push(pair);
      }
      // One function that repeats itself must not crowd out the others.
      const isRepeat = places.length > 0 && entry.holders[(places.at(-1) ?? 0) - entry.id * stepsPerFile] === holder;
      if (joins && !(isRepeat && places.length >= mostPerSeed / 2)) {
        places.push(place);
        this.bySeed.set(seed, places);
      }
    }
    return pairs;
  }
}

function entryFor(id: number, outline: Outline, members: readonly Member[]): Entry {
  const holders = new Array<Member | undefined>(countSteps(outline)).fill(undefined);
  // Outer functions come first, so inner ones have the last word.
  for (const member of members) {
    const { start, end, startLine } = member.record;
    const lineAt = (step: number) => read(outline, step, fields.startLine);
    for (let step = firstAbove(holders.length, lineAt, startLine); step < holders.length; step++) {
      const own = read(outline, step, fields.end);
      if (own > end) break;
      if (own > start) holders[step] = member;
    }
  }
  return { id, outline, holders, pairs: new Set() };
}

function seedAt({ outline, holders }: Entry, step: number): number | undefined {
  const from = read(outline, step, fields.from);
  if (!holders[step] || from + seedLength > outline.symbols.length) return undefined;
  let seed = 1;
  for (let at = from; at < from + seedLength; at++) seed = mix(seed, steady(outline.symbols[at] ?? 0));
  // Keys of 31 bits stay small integers in every build of V8.
  return seed >> 1;
}

function unbrokenLength(a: Outline, x: number, b: Outline, y: number): number {
  const [i, j] = [read(a, x, fields.from), read(b, y, fields.from)];
  const isSame = (shift: number) => steady(a.symbols[i + shift] ?? 1) === steady(b.symbols[j + shift] ?? 2);
  let [ahead, behind] = [seedLength, 0];
  while (ahead < leastUnbroken && isSame(ahead)) ahead++;
  while (ahead + behind < leastUnbroken && isSame(-behind - 1)) behind++;
  return ahead + behind;
}

/** The first symbol of the nearest statement around this one that lies outside its function. */
function floorOf({ outline, holders }: Entry, step: number): number {
  let outer = step;
  while (outer >= 0 && holders[outer] === holders[step]) outer = read(outline, outer, fields.parent);
  return outer < 0 ? -1 : read(outline, outer, fields.from);
}

const takesIn = (run: Run, outline: Outline, step: number): boolean =>
  run.outline === outline && run.first <= step && read(outline, step, fields.from) < read(outline, run.last, fields.to);

/** Functions of one form are copies as a whole. */
const areApart = (a: Member, b: Member): boolean =>
  a.language === b.language && a.record.form !== b.record.form && !encloses(a, b) && !encloses(b, a);
