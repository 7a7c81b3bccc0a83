import type { Block } from '../blocks/block';
import { blockLike } from '../blocks/edited-blocks';
import { likeness } from '../comparing/measures';
import { byPlace, type Member, type Placed } from './clone-graph';
import type { IndexedFiles } from './indexed-files';

export interface Drift {
  unit: 'function' | 'block';
  before: Member | Block;
  edited: Member | Block;
  twins: (Member | Block)[];
}

/** A function as it was, and the twins that it had then. They are known by name, since lines shift. */
interface Noted<Unit> {
  before: Unit;
  twins: Unit[];
}

/** A looser tie is no copy, so nobody would keep the two in step. */
const twinLikeness = 0.9;

/** Remembers which copies were edited while their twins were not, until the twins follow or the edit is undone. */
export class Drifts {
  private readonly noted = new Map<string, Noted<Member>>();
  private notedBlocks: Noted<Block>[] = [];

  constructor(private readonly index: IndexedFiles) {}

  /** `earlier` holds the functions of some files as they were. The graph must already hold them as they are. */
  noteEdits(earlier: readonly Member[]): void {
    // An edit that brings a twin back in step must not leave the first one behind in its turn.
    const ahead = new Set(this.noted.keys());
    const live = new Set(this.functions().map(({ edited }) => keyOf(edited)));
    for (const key of ahead) if (!live.has(key)) this.noted.delete(key);
    const touched = new Set(earlier.map(({ path }) => path));
    const kept = new Set(earlier.map((before) => this.unchanged(before)));
    for (const before of earlier.filter((each) => !this.unchanged(each) && !ahead.has(keyOf(each)))) {
      const twins = [...this.index.graph.matches(before)]
        .filter(([, { type, score }]) => type === 'renamed' || score >= twinLikeness)
        .flatMap(([{ members }]) => [...members])
        .filter((twin) => !ahead.has(keyOf(twin)) && (!touched.has(twin.path) || kept.has(twin)));
      if (twins.length > 0) this.noted.set(keyOf(before), { before, twins: twins.sort(byPlace) });
    }
    this.noteBlocks(
      earlier.filter((each) => !this.unchanged(each) && !this.noted.has(keyOf(each)) && !ahead.has(keyOf(each))),
    );
  }

  current(): Drift[] {
    return [...this.functions(), ...this.notedBlocks.flatMap((noted) => this.blockDrift(noted) ?? [])].sort((a, b) =>
      byPlace(a.edited, b.edited),
    );
  }

  private noteBlocks(edited: readonly Member[]): void {
    const ahead = new Set(this.notedBlocks.map(({ before }) => keyOf(before.holder)));
    const fresh: Noted<Block>[] = [];
    for (const holder of edited.filter((each) => !ahead.has(keyOf(each)))) {
      for (const { a, b, type, score } of this.index.blocks.matches(holder.file.outline, [holder])) {
        if (ahead.has(keyOf(b.holder)) || keyOf(b.holder) === keyOf(holder)) continue;
        if (type !== 'renamed' && score < twinLikeness) continue;
        // A twin that was edited in the same breath must be as it was, within the block.
        const old = edited.filter((each) => keyOf(each) === keyOf(b.holder));
        if (old.length > 0 && blockLike(b, old)?.record.form !== b.record.form) continue;
        const known = fresh.find(
          ({ before }) => before.holder === holder && before.first === a.first && before.last === a.last,
        );
        if (known) known.twins.push(b);
        else fresh.push({ before: a, twins: [b] });
      }
    }
    this.notedBlocks = [...this.notedBlocks, ...fresh].filter((noted) => this.blockDrift(noted));
  }

  private blockDrift({ before, twins }: Noted<Block>): Drift | undefined {
    const now = (block: Block) => blockLike(block, this.namesakes(block.holder));
    const edited = now(before);
    if (!edited || edited.record.form === before.record.form) return undefined;
    const behind = twins.flatMap((twin) => {
      const left = now(twin);
      return left?.record.form === twin.record.form && left.record.form !== edited.record.form ? [left] : [];
    });
    return behind.length > 0 ? { unit: 'block', before, edited, twins: behind.sort(byPlace) } : undefined;
  }

  private functions(): Drift[] {
    return [...this.noted.values()].flatMap(({ before, twins }): Drift[] => {
      const edited = this.unchanged(before) ? undefined : this.successor(before);
      const left = twins.flatMap((twin) => this.unchanged(twin) ?? []);
      const behind = left.filter((twin) => twin.record.form !== edited?.record.form);
      return edited && behind.length > 0 ? [{ unit: 'function', before, edited, twins: behind }] : [];
    });
  }

  private namesakes({ path, record }: Member): Member[] {
    return this.index.membersOf(path).filter((member) => member.record.name === record.name);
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

const keyOf = ({ path, record }: Placed): string => `${path}\0${record.name}`;
