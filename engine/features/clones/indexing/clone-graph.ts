import type { Outline } from '../blocks/outline';
import { nameSymbol, ownName } from '../comparing/profile';
import { bars, relate, type Tie } from '../comparing/relate';
import type { FunctionRecord } from './file-record';

/** What two functions must have in common to be compared, and what sets the bar for them. */
interface Origin {
  path: string;
  language: string;
  isTest: boolean;
}

export interface Member extends Origin {
  record: FunctionRecord;
  /** The version of its file that it was read from. */
  file: { text: string; outline: Outline };
}

/** A function, a block or a class. */
export interface Placed extends Omit<Origin, 'language'> {
  record: Pick<
    FunctionRecord,
    'name' | 'start' | 'end' | 'startLine' | 'endLine' | 'fingerprint' | 'form' | 'shape' | 'sequence'
  >;
}

/** The functions that differ in layout and local names alone. They are compared with others once, as one. */
export interface Family {
  key: string;
  /** Its first member, which stays the yardstick even after it has gone. */
  sample: Member;
  members: Set<Member>;
  ties: Map<Family, Tie>;
  /** What `tieOf` found for families that share no band with it. Every save forms the groups again. */
  compared?: WeakMap<Family, Tie | undefined>;
}

/** A band that many share says little, and comparing them all would take quadratic time. */
const mostPerBand = 12;

export class CloneGraph {
  readonly families = new Map<string, Family>();
  /** The families that have a clone, so that a report need not look at the rest. */
  readonly cloned = new Set<Family>();
  private readonly byBand = new Map<number, Family | Family[]>();

  add(member: Member): void {
    const key = keyOf(member);
    const family = this.families.get(key) ?? this.found(key, member);
    family.members.add(member);
    this.review(family);
  }

  remove(member: Member): void {
    const family = this.families.get(keyOf(member));
    if (!family) return;
    family.members.delete(member);
    if (family.members.size === 0) this.dissolve(family);
    this.review(family);
  }

  /** The families that a function is, or would be, a clone of. */
  matches(member: Member): Map<Family, Tie> {
    const seen = new Set<Family>();
    const ties = new Map<Family, Tie>();
    const own = this.families.get(keyOf(member));
    if (own) seen.add(own);
    for (const band of member.record.bands) {
      const held = this.byBand.get(band);
      if (Array.isArray(held)) for (const family of held.slice(0, mostPerBand)) seen.add(family);
      else if (held) seen.add(held);
    }
    for (const family of seen) {
      const tie = tieBetween(member, family.sample);
      if (tie) ties.set(family, tie);
    }
    return ties;
  }

  private found(key: string, sample: Member): Family {
    const family: Family = { key, sample, members: new Set(), ties: this.matches(sample) };
    for (const [other, tie] of family.ties) {
      other.ties.set(family, tie);
      this.cloned.add(other);
    }
    for (const band of sample.record.bands) {
      const others = this.byBand.get(band);
      if (Array.isArray(others)) others.push(family);
      else this.byBand.set(band, others ? [others, family] : family);
    }
    this.families.set(key, family);
    return family;
  }

  private dissolve(family: Family): void {
    this.families.delete(family.key);
    for (const other of family.ties.keys()) {
      other.ties.delete(family);
      this.review(other);
    }
    family.ties.clear();
    for (const band of family.sample.record.bands) {
      const others = this.inBand(band).filter((each) => each !== family);
      if (others.length > 0) this.byBand.set(band, others);
      else this.byBand.delete(band);
    }
  }

  private review(family: Family): void {
    if (family.members.size > 1 || family.ties.size > 0) this.cloned.add(family);
    else this.cloned.delete(family);
  }

  private inBand(band: number): Family[] {
    const held = this.byBand.get(band) ?? [];
    return Array.isArray(held) ? held : [held];
  }
}

const keyOf = ({ language, record }: Member): string => `${language} ${record.form}`;

export const encloses = (outer: Placed, inner: Placed): boolean =>
  outer.record.start <= inner.record.start && inner.record.end <= outer.record.end && outer.path === inner.path;

export function tieOf(family: Family, other: Family): Tie | undefined {
  if (family.ties.has(other)) return family.ties.get(other);
  family.compared ??= new WeakMap();
  if (!family.compared.has(other)) family.compared.set(other, tieBetween(family.sample, other.sample));
  return family.compared.get(other);
}

export function tieBetween(a: Member, b: Member, bar = a.isTest && b.isTest ? bars.tests : bars.scan): Tie | undefined {
  const tie = a.language === b.language ? relate(a.record, b.record, bar) : undefined;
  if (tie?.type !== 'semantic') return tie;
  return calls(a, b) || calls(b, a) || (bar !== bars.search && shareState(a, b)) ? undefined : tie;
}

/** A function that hands its work to another has the other's words, but repeats none of its code. */
function calls({ record: caller }: Member, { record: callee }: Member): boolean {
  const name = ownName(callee.name);
  return name !== ownName(caller.name) && caller.vocabulary.includes(nameSymbol(name));
}

/** Methods of one class, or closures of one function, name the same fields whatever their jobs are. */
function shareState(a: Member, b: Member): boolean {
  const [first, second] = [a, b].map(({ record: { name } }) => name.slice(0, -ownName(name).length));
  return a.path === b.path && first !== '' && first === second && (a.record.usesState || b.record.usesState);
}

export const byPlace = (a: Placed, b: Placed): number =>
  a.path === b.path ? a.record.start - b.record.start : a.path < b.path ? -1 : 1;
