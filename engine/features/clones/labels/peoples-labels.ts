import type { CloneUnit } from '../../../reports/clones';
import type { Problem } from '../../../reports/common';
import { portablePath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { ProjectStore } from '../../../workspace/project-store';
import type { Workspace } from '../../../workspace/workspace';
import type { PlacedFunction } from '../clone-requests';
import { overlaps, overrideSegments, type Segment } from '../explaining/segment';
import type { Placed } from '../indexing/clone-graph';
import type { Drift } from '../indexing/drifts';
import type { Group } from '../indexing/form-groups';
import { covers, type Dismissal, type DismissedMember, dismissalFormat } from './dismissals';
import type { KnownFunction } from './function-finder';
import { knownPair, LabelBook } from './label-book';
import { mergeLabels, nearestValue, standingOf, verdictOf } from './merge-labels';

/** What people have dismissed, and the pairs that they say are no clones. */
export class Decisions {
  /** How many groups `sift` has left out as dismissed. */
  dismissed = 0;
  private readonly files = new Map<string, string>();

  private constructor(
    private readonly workspace: Workspace,
    private readonly dismissals: readonly Dismissal[],
    private readonly denials: ReadonlySet<string>,
    readonly warnings: Problem[],
  ) {}

  static async read(workspace: Workspace): Promise<Decisions> {
    const warnings: Problem[] = [];
    const dismissals = orWarn(warnings, () => new ProjectStore(workspace, dismissalFormat).read().dismissed) ?? [];
    const denials = await deniedPairs(orWarn(warnings, () => new LabelBook(workspace)));
    return new Decisions(workspace, dismissals, denials, warnings);
  }

  sift(groups: readonly Group<Placed>[]): Group<Placed>[] {
    const undenied = groups.flatMap((group) => {
      const members = this.undenied(group.members[0], group.members);
      const isWanted = members.length > 1 && members.some((member) => group.gained?.has(member) ?? true);
      return isWanted ? [{ ...group, members }] : [];
    });
    const kept = undenied.filter(({ unit, members }) => !this.isDismissed(unit, members));
    this.dismissed += undenied.length - kept.length;
    return kept;
  }

  allows({ unit, edited, twins }: Drift): boolean {
    const all = [edited, ...twins];
    const isOf = (name: string, file: string) => (member: DismissedMember) =>
      member.file === file && member.name.startsWith(`${name}.`);
    const isInClasses = ({ unit, members }: Dismissal) =>
      unit === 'class' && all.every((each) => members.some(({ name, file }) => isOf(name, file)(this.stored(each))));
    return (
      this.undenied(edited, twins).length > 0 && !this.isDismissed(unit, all) && !this.dismissals.some(isInClasses)
    );
  }

  /** How many pairs people have labelled as no clones. */
  get denied(): number {
    return this.denials.size;
  }

  private undenied(first: Placed | undefined, others: Placed[]): Placed[] {
    if (!first || this.denials.size === 0) return others;
    const placeOf = ({ path, record }: Placed) => `${path}:${record.startLine} ${record.name}`;
    return others.filter((other) => !this.denials.has([placeOf(first), placeOf(other)].sort().join('\n')));
  }

  private isDismissed(unit: CloneUnit, members: readonly Placed[]): boolean {
    if (this.dismissals.length === 0) return false;
    const stored = members.map((member) => this.stored(member));
    return this.dismissals.some((each) => covers(each, { unit, members: stored }));
  }

  /** It remembers each file's stored name, since a scan has thousands of members. */
  private stored({ path, record: { name, fingerprint, shape } }: Placed): DismissedMember {
    const file = this.files.get(path) ?? portablePath(this.workspace.root, path);
    this.files.set(path, file);
    return { file, name, fingerprint, shape };
  }
}

async function deniedPairs(book: LabelBook | undefined): Promise<Set<string>> {
  if (!book?.hasDenials) return new Set();
  const denied = (await book.pairs()).filter(({ votes }) => verdictOf(votes) === false);
  const placeOf = ({ path, startLine, name }: KnownFunction) => `${path}:${startLine} ${name}`;
  return new Set(denied.map(({ a, b }) => [placeOf(a), placeOf(b)].sort().join('\n')));
}

/** The automatic segments with people's laid over them, and people's verdict. */
export async function honourLabels(
  workspace: Workspace,
  pair: { a: PlacedFunction; b: PlacedFunction },
  automatic: Segment[],
): Promise<{ segments: Segment[]; clone?: boolean; warnings: Problem[] }> {
  const warnings: Problem[] = [];
  const book = orWarn(warnings, () => new LabelBook(workspace));
  if (!book || book.isEmpty) return { segments: automatic, warnings };
  const { labels, votes } = await book.of(await knownPair(book, pair.a, pair.b));
  const clone = verdictOf(votes);
  if (clone === undefined && votes.length > 0) {
    warnings.push({ code: 'tied-vote', cause: standingOf(votes), cure: 'Label the pair as clones or not.' });
  }
  const people = mergeLabels(pair, labels).flatMap((span): Segment[] => {
    const value = nearestValue(span.value);
    const beneath = automatic.filter((each) => each.side === span.side && overlaps(each, span));
    const counterparts = beneath.flatMap((each) => each.counterparts ?? []);
    return value ? [{ ...span, value, labelledBy: 'person', counterparts }] : [];
  });
  const hasCode = ({ side, start, end }: Segment) => pair[side].source.slice(start, end).trim() !== '';
  return { segments: overrideSegments(automatic, people).filter(hasCode), clone, warnings };
}

/** A damaged file becomes a warning, and the analysis goes on without it. */
function orWarn<T>(warnings: Problem[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    warnings.push(error.problem);
    return undefined;
  }
}
