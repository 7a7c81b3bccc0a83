import { Random } from '../../../engine/experiments/inputs/random';
import { digest } from '../../../engine/features/clones/comparing/identity';
import { likeness } from '../../../engine/features/clones/comparing/measures';
import type { Specimen } from './specimens';

/** Where a pair comes from, and whether such pairs are taken for clones. Neither goes by how alike the bodies are. */
export const origins = {
  /** Two libraries have a function of one name, which is rare enough to name a task. */
  namesakes: true,
  /** One function, years apart. */
  releases: true,
  /** Methods of different classes share a name of one word, such as `run`. */
  homonyms: false,
  /** Two functions of one file, whose names have no word in common. */
  neighbours: false,
  strangers: false,
} as const;
export type Origin = keyof typeof origins;

export interface MinedPair {
  /** A hash of both sources. */
  id: string;
  origin: Origin;
  a: Specimen;
  b: Specimen;
}

/** A name that more files of one release define says too little of a job. */
const mostOwners = 3;
/** Functions this alike are clones whatever their names are, as `min` and `max` are. */
const copyLikeness = 0.7;
const perName = 4;

/** The specimens are of one language. It gives `most` pairs of each origin at most, in the order of their ids. */
export function minePairs(specimens: readonly Specimen[], most: number): MinedPair[] {
  const random = new Random(1);
  const newest = specimens.filter(({ age }) => age === 0);
  const any = (some: readonly Specimen[]) => some[random.below(some.length)];
  const found: Record<Origin, [Specimen, Specimen | undefined][]> = {
    namesakes: [],
    releases: [],
    homonyms: [],
    neighbours: [],
    strangers: newest.slice(0, most).flatMap(() => {
      const a = any(newest);
      return a ? [[a, any(newest)]] : [];
    }),
  };
  for (const named of groupBy(newest, ({ title }) => title)) {
    const owners = groupBy(named, ({ project }) => project).map((own) => new Set(own.map(({ path }) => path)).size);
    const byProject = groupBy(
      Math.max(...owners) <= mostOwners ? named.filter(namesTask) : [],
      ({ project }) => project,
    );
    for (const [at, own] of byProject.slice(0, perName).entries()) {
      for (const other of byProject.slice(at + 1, at + 3)) found.namesakes.push(plainest(own, other));
    }
    const methods = named.filter((each) => !namesTask(each));
    for (const a of methods.slice(0, 3 * perName))
      found.homonyms.push([a, any(methods.filter(({ path }) => path !== a.path))]);
  }
  for (const versions of groupBy(specimens, ({ project, name }) => `${project} ${name}`)) {
    const [a, b] = versions;
    if (a && b && versions.length === 2 && a.age !== b.age) found.releases.push([a, b]);
  }
  for (const inFile of groupBy(newest, ({ project, path }) => `${project} ${path}`)) {
    for (const a of inFile.slice(0, 3 * perName)) {
      const others = inFile.filter(
        (b) => !sharesWord(a, b) && !a.source.includes(b.source) && !b.source.includes(a.source),
      );
      const [first, second] = [any(others), any(others)];
      // The more alike of two is a look-alike, and yet seldom the one true clone that a file may hold.
      found.neighbours.push([a, first && second && alike(a, second) > alike(a, first) ? second : first]);
    }
  }
  return (Object.keys(origins) as Origin[]).flatMap((origin) => {
    const pairs = found[origin].flatMap(([a, b]) =>
      b && a.title && alike(a, b) < (origins[origin] ? 1 : copyLikeness)
        ? [{ id: digest([a.source, b.source].sort().join('\0')), origin, a, b }]
        : [],
    );
    const unique = [...new Map(pairs.map((pair) => [pair.id, pair])).values()];
    return unique.sort((first, second) => (first.id < second.id ? -1 : 1)).slice(0, most);
  });
}

const namesTask = ({ standsAlone, title }: Specimen): boolean => standsAlone || title.includes(' ');

const alike = (a: Specimen, b: Specimen): number => likeness(a.sequence, b.sequence);

const sharesWord = (a: Specimen, b: Specimen): boolean =>
  a.title.split(' ').some((word) => b.title.split(' ').includes(word));

/** Of overloads, the two that are closest in length. */
function plainest(own: Specimen[], other: Specimen[]): [Specimen, Specimen] {
  const gap = ([a, b]: [Specimen, Specimen]) => Math.abs(Math.log(a.sequence.length / b.sequence.length));
  const pairs = own.flatMap((a) => other.map((b): [Specimen, Specimen] => [a, b]));
  return pairs.reduce((best, pair) => (gap(pair) < gap(best) ? pair : best));
}

export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return [...groups.values()];
}
