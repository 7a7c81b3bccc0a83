import { ProjectStore } from '../../../workspace/project-store';
import type { Workspace } from '../../../workspace/workspace';
import type { PlacedFunction } from '../clone-requests';
import { spanCarrier } from './carry-spans';
import { FunctionFinder, type KnownFunction, mayBe } from './function-finder';
import { type Entry, labelFormat, type Mark } from './label-store';
import type { Vote } from './merge-labels';

export interface KnownPair {
  a: KnownFunction;
  b: KnownFunction;
}

/** A stored entry, brought up to date with the code. */
interface Opinion {
  entry: Entry;
  /** In the present text. */
  marks: Mark[];
  /** The entry's own segments whose code has gone. */
  lapsed: Mark[];
}

/** All that people have said about one pair. A function that is nowhere to be found stands as it was stored. */
export interface PairLabels extends KnownPair {
  opinions: Opinion[];
  votes: Vote[];
  labels: (Mark & { author: string })[];
}

/** The project's labels, as they apply to its code now. */
export class LabelBook {
  readonly finder: FunctionFinder;
  readonly store: ProjectStore<{ labels: Entry[] }>;
  private readonly entries: Entry[];

  /** Throws a `ProblemError` if the file is damaged. */
  constructor(readonly workspace: Workspace) {
    this.finder = new FunctionFinder(workspace);
    this.store = new ProjectStore(workspace, labelFormat);
    this.entries = this.store.read().labels;
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** Whether anyone has called a pair no clones. */
  get hasDenials(): boolean {
    return this.entries.some(({ clone }) => clone === false);
  }

  async pairs(): Promise<PairLabels[]> {
    const pairs = new Map<string, KnownPair & { opinions: Opinion[] }>();
    for (const entry of this.entries) {
      const stored = await this.recall(entry);
      const [a = stored.a, b = stored.b] = await this.finder.findPair(stored.a, stored.b);
      const isSwapped = placeOf(a) > placeOf(b);
      const key = [placeOf(a), placeOf(b)].sort().join('\n');
      const pair = pairs.get(key) ?? { ...(isSwapped ? { a: b, b: a } : { a, b }), opinions: [] };
      pairs.set(key, pair);
      pair.opinions.push(carry(entry, stored, pair, isSwapped));
    }
    return [...pairs]
      .sort(([first], [second]) => (first < second ? -1 : 1))
      .map(([, pair]) => tally(pair, pair.opinions));
  }

  /** The functions must come from this book's `finder`. */
  async of(pair: KnownPair): Promise<PairLabels> {
    const opinions: Opinion[] = [];
    for (const entry of this.entries) {
      const stored = await this.recall(entry);
      if (![stored.a, stored.b].every((each) => mayBe(each, pair.a) || mayBe(each, pair.b))) continue;
      const found = await this.finder.findPair(stored.a, stored.b);
      if (found.includes(pair.a) && found.includes(pair.b))
        opinions.push(carry(entry, stored, pair, found[0] === pair.b));
    }
    return tally(pair, opinions);
  }

  /** Says whether anything changed. Entries that others have saved meanwhile stay. */
  async replace(old: Entry[], fresh: Entry[]): Promise<boolean> {
    const spelled = (labels: Entry[]) =>
      new Set(labelFormat.schema.parse({ labels }).labels.map((each) => JSON.stringify(each)));
    const added = fresh.filter(({ clone, segments }) => clone !== undefined || segments.length > 0);
    const [gone, come, present] = [spelled(old), spelled(added), spelled(this.entries)];
    if ([...gone].every((each) => come.has(each)) && [...come].every((each) => present.has(each))) return false;
    await this.store.update(({ labels }) => ({
      labels: [...labels.filter((each) => !gone.has(JSON.stringify(each))), ...added],
    }));
    return true;
  }

  /** Either order of the functions gives the same entry. */
  entryFor(pair: KnownPair, said: Omit<Entry, 'a' | 'b'>): Entry {
    const isSwapped = placeOf(pair.a) > placeOf(pair.b);
    const [a, b] = isSwapped ? [pair.b, pair.a] : [pair.a, pair.b];
    const segments = distinct(
      said.segments.map(({ side, start, end, value }) => ({ side: sideIn(side, isSwapped), start, end, value })),
    );
    segments.sort(
      (first, second) => first.side.localeCompare(second.side) || first.start - second.start || first.end - second.end,
    );
    return { ...said, segments, a: this.finder.snapshotOf(a), b: this.finder.snapshotOf(b) };
  }

  private async recall({ a, b }: Entry): Promise<KnownPair> {
    return { a: await this.finder.recall(a), b: await this.finder.recall(b) };
  }
}

export async function knownPair({ finder }: LabelBook, a: PlacedFunction, b: PlacedFunction): Promise<KnownPair> {
  const known = async ({ unit, path, start, name, source }: PlacedFunction): Promise<KnownFunction> => {
    if (unit === 'block') return finder.blockAt(path, name, { start, end: start + source.length });
    const found = (await finder.functionsIn(path)).find((each) => each.start === start);
    if (!found) throw new Error(`${name} was placed where no function starts.`);
    return found;
  };
  return { a: await known(a), b: await known(b) };
}

const placeOf = ({ path, name, nth, start }: KnownFunction): string =>
  `${path}\0${start === undefined ? `gone ${name} ${nth}` : String(start).padStart(9, '0')}`;
const sideIn = (side: Mark['side'], isSwapped: boolean): Mark['side'] => (isSwapped === (side === 'a') ? 'b' : 'a');
const distinct = <T>(items: T[]): T[] => [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];

function carry(entry: Entry, stored: KnownPair, now: KnownPair, isSwapped: boolean): Opinion {
  const opinion: Opinion = { entry, marks: [], lapsed: [] };
  for (const storedSide of ['a', 'b'] as const) {
    const side = sideIn(storedSide, isSwapped);
    const carrier = spanCarrier(stored[storedSide], now[side]);
    for (const mark of entry.segments.filter((each) => each.side === storedSide)) {
      const spans = carrier(mark);
      if (spans.length === 0) opinion.lapsed.push(mark);
      opinion.marks.push(...spans.map((span) => ({ side, ...span, value: mark.value })));
    }
  }
  return opinion;
}

/** A merge of branches may leave one person with two entries. They count once, and opposite votes cancel. */
function tally({ a, b }: KnownPair, opinions: Opinion[]): PairLabels {
  const votes = opinions.flatMap(({ entry: { author, clone } }) => (clone === undefined ? [] : [{ author, clone }]));
  const labels = opinions.flatMap(({ entry: { author }, marks }) => marks.map((mark) => ({ ...mark, author })));
  return { a, b, opinions, votes: distinct(votes), labels: distinct(labels) };
}
