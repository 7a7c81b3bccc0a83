import { likeness } from '../comparing/measures';
import { byPlace, type CloneGraph, type Member } from './clone-graph';

export interface Drift {
  edited: Member;
  twins: Member[];
}

/** A function as it was, and the twins that it had then. They are known by name, since lines shift. */
interface Noted {
  before: Member;
  twins: Member[];
}

/** The functions that a file holds now. */
type MembersOf = (path: string) => readonly Member[];

/** A looser tie is no copy, so nobody would keep the two in step. */
const twinLikeness = 0.9;

/** Remembers which copies were edited while their twins were not, until the twins follow or the edit is undone. */
export class Drifts {
  private readonly noted = new Map<string, Noted>();

  constructor(
    private readonly graph: CloneGraph,
    private readonly membersOf: MembersOf,
  ) {}

  /** `earlier` holds the functions of some files as they were. The graph must already hold them as they are. */
  noteEdits(earlier: readonly Member[]): void {
    // An edit that brings a twin back in step must not leave the first one behind in its turn.
    const ahead = new Set(this.noted.keys());
    const live = new Set(this.current().map(({ edited }) => keyOf(edited)));
    for (const key of ahead) if (!live.has(key)) this.noted.delete(key);
    const touched = new Set(earlier.map(({ path }) => path));
    const kept = new Set(earlier.map((before) => this.unchanged(before)));
    for (const before of earlier.filter((each) => !this.unchanged(each) && !ahead.has(keyOf(each)))) {
      const twins = [...this.graph.matches(before)]
        .filter(([, { type, score }]) => type === 'renamed' || score >= twinLikeness)
        .flatMap(([{ members }]) => [...members])
        .filter((twin) => !ahead.has(keyOf(twin)) && (!touched.has(twin.path) || kept.has(twin)));
      if (twins.length > 0) this.noted.set(keyOf(before), { before, twins: twins.sort(byPlace) });
    }
  }

  current(): Drift[] {
    return [...this.noted.values()]
      .flatMap(({ before, twins }) => {
        const edited = this.unchanged(before) ? undefined : this.successor(before);
        const left = twins.flatMap((twin) => this.unchanged(twin) ?? []);
        const behind = left.filter((twin) => twin.record.form !== edited?.record.form);
        return edited && behind.length > 0 ? [{ edited, twins: behind }] : [];
      })
      .sort((a, b) => byPlace(a.edited, b.edited));
  }

  private namesakes({ path, record }: Member): Member[] {
    return this.membersOf(path).filter((member) => member.record.name === record.name);
  }

  private unchanged(before: Member): Member | undefined {
    return this.namesakes(before).find(({ record }) => record.form === before.record.form);
  }

  /** Of overloads and callbacks that share a name, the most alike is taken to be the same one. */
  private successor(before: Member): Member | undefined {
    const alike = ({ record }: Member) => likeness(record.sequence, before.record.sequence);
    const namesakes = this.namesakes(before);
    const [best] = namesakes.sort((a, b) => alike(b) - alike(a));
    const isPlain = namesakes.length === 1 && !before.record.name.endsWith(')');
    return best && (isPlain || alike(best) >= 0.6) ? best : undefined;
  }
}

const keyOf = ({ path, record }: Member): string => `${path}\0${record.name}`;
