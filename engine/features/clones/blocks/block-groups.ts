import { looserType, type Tie } from '../comparing/relate';
import { byPlace, encloses, type Placed } from '../indexing/clone-graph';
import type { Group } from '../indexing/form-groups';
import { type Block, type BlockPair, tieOfStretches } from './block';

/** A block with those that it was found to repeat. */
interface Hub {
  block: Block;
  partners: Map<Hub, Tie>;
}

/** A block that lies this much within another is the same code, cut a little differently. */
const sameCode = 0.7;
/** For a block that was found through another member. A partner of the centre has passed its own bar. */
const leastScore = 0.75;

/** Every save forms the groups again. */
const ties = new WeakMap<Block, WeakMap<Block, Tie>>();

/** Gathers blocks around those that repeat the most. What the groups of functions already say is left out. */
export function groupBlocks(pairs: Iterable<BlockPair>, functionGroups: readonly Group[]): Group<Block>[] {
  const copies = new ByFile<{ place: Placed; group: Group }>();
  for (const group of functionGroups.filter(({ type }) => type !== 'semantic')) {
    for (const place of group.members) copies.add(place.path, { place, group });
  }
  const around = new Map<Placed, ReturnType<typeof copies.at>>();
  const groupsAround = ({ holder }: Block) => {
    const known = around.get(holder) ?? copies.at(holder.path).filter(({ place }) => encloses(place, holder));
    around.set(holder, known);
    return known;
  };
  const hubs = new Map<string, Hub>();
  const inFile = new ByFile<Hub>();
  const hubOf = (block: Block) => {
    const key = `${block.path} ${block.first} ${block.last}`;
    const hub = hubs.get(key) ?? { block, partners: new Map() };
    if (!hubs.has(key)) inFile.add(block.path, hub);
    hubs.set(key, hub);
    return hub;
  };
  for (const pair of pairs) {
    const theirs = groupsAround(pair.b);
    const isSaid = groupsAround(pair.a).some((own) =>
      theirs.some(({ group, place }) => group === own.group && place !== own.place),
    );
    if (isSaid) continue;
    hubOf(pair.a).partners.set(hubOf(pair.b), pair);
    hubOf(pair.b).partners.set(hubOf(pair.a), pair);
  }
  const ranked = [...hubs.values()]
    .map((hub) => ({
      hub,
      strength:
        [...hub.partners.values()].reduce((sum, { score }) => sum + Math.round(score ** 3 * 1000), 0) *
        hub.block.record.sequence.length,
    }))
    .sort((a, b) => b.strength - a.strength || byPlace(a.hub.block, b.hub.block));
  const taken = new ByFile<Block>();
  const isTaken = (block: Block) => taken.at(block.path).some((other) => shareWithin(block, other) >= sameCode);
  const groups: Group<Block>[] = [];
  for (const { hub } of ranked) {
    const group = gather(hub, isTaken, (block) =>
      inFile
        .at(block.path)
        .filter((each) => Math.min(shareWithin(block, each.block), shareWithin(each.block, block)) >= sameCode),
    );
    if (group.members.length < 2) continue;
    for (const member of group.members) taken.add(member.path, member);
    // The blocks within one group of functions count once, since that group has its own place in the list.
    const homes = new Set(group.members.map((block) => groupsAround(block)[0]?.group ?? block));
    const kinds = new Set(group.members.map(({ holder }) => holder.record.primitives));
    groups.push({ ...group, staying: Math.max(kinds.size, group.members.length - homes.size + 1) });
  }
  return groups;
}

function gather(centre: Hub, isTaken: (block: Block) => boolean, variantsOf: (block: Block) => Hub[]): Group<Block> {
  const group: Group<Block> = { unit: 'block', type: 'exact', score: 1, members: [centre.block] };
  const seen = new Set([centre]);
  const members = new ByFile<Block>();
  members.add(centre.block.path, centre.block);
  const joined = [centre];
  for (const known of joined) {
    for (const hub of [known, ...variantsOf(known.block)].flatMap(({ partners }) => [...partners.keys()])) {
      if (seen.has(hub)) continue;
      seen.add(hub);
      const { block } = hub;
      if (isTaken(block) || members.at(block.path).some((member) => shareWithin(block, member) > 0)) continue;
      const tie = centre.partners.get(hub) ?? tieOf(centre.block, block);
      if (tie.score < leastScore && !centre.partners.has(hub)) continue;
      joined.push(hub);
      members.add(block.path, block);
      group.type = looserType(group.type, tie.type);
      group.score = Math.min(group.score, tie.score);
    }
  }
  group.members.push(
    ...joined
      .slice(1)
      .map(({ block }) => block)
      .sort(byPlace),
  );
  return group;
}

function tieOf(a: Block, b: Block): Tie {
  const known = ties.get(a) ?? new WeakMap<Block, Tie>();
  const tie = known.get(b) ?? tieOfStretches(a.record, b.record);
  ties.set(a, known.set(b, tie));
  return tie;
}

const shareWithin = ({ record: inner }: Block, { record: outer }: Block): number =>
  (Math.min(inner.end, outer.end) - Math.max(inner.start, outer.start)) / (inner.end - inner.start);

class ByFile<Item> {
  private readonly items = new Map<string, Item[]>();

  add(path: string, item: Item): void {
    const items = this.at(path);
    items.push(item);
    this.items.set(path, items);
  }

  at(path: string): Item[] {
    return this.items.get(path) ?? [];
  }
}
