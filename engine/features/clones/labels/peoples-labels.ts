import type { CloneGroup, CloneMember, ClonesReport } from '../../../reports/clones';
import type { Problem } from '../../../reports/common';
import { ProblemError } from '../../../workspace/problem-error';
import { ProjectStore } from '../../../workspace/project-store';
import type { Workspace } from '../../../workspace/workspace';
import type { PlacedFunction } from '../clone-requests';
import { groupId } from '../comparing/identity';
import { overlaps, overrideSegments, type Segment } from '../explaining/segment';
import { covers, dismissalFormat, storedMember } from './dismissals';
import type { KnownFunction } from './function-finder';
import { knownPair, LabelBook } from './label-book';
import { mergeLabels, nearestValue, standingOf, verdictOf } from './merge-labels';

/** A scan, less the groups that people have dismissed and the members that they say are no clones. */
export async function honourDecisions(workspace: Workspace, report: ClonesReport): Promise<ClonesReport> {
  const warnings = [...report.warnings];
  const dismissals = orWarn(warnings, () => new ProjectStore(workspace, dismissalFormat).read().dismissed) ?? [];
  const book = orWarn(warnings, () => new LabelBook(workspace));
  const stored = storedMember(workspace);
  const isDismissed = (members: CloneMember[]) => dismissals.some((each) => covers(each, members.map(stored)));
  const denials = await deniedPairs(book);
  const placeOf = ({ name, location }: CloneMember) => `${location.file}:${location.startLine} ${name}`;
  const undenied = (first: CloneMember | undefined, others: CloneMember[]) =>
    others.filter((other) => !first || !denials.has([placeOf(first), placeOf(other)].sort().join('\n')));
  const groups = report.groups.flatMap((group): CloneGroup[] => {
    const members = denials.size > 0 ? undenied(group.members[0], group.members) : group.members;
    if (members.length === group.members.length) return [group];
    const isWanted = members.length > 1 && (report.base === undefined || members.some(({ isNew }) => isNew));
    return isWanted ? [{ ...group, members, id: groupId(members) }] : [];
  });
  const kept = groups.filter(({ members }) => !isDismissed(members));
  const drifts = report.drifts.filter(
    ({ edited, twins }) => undenied(edited, twins).length > 0 && !isDismissed([edited, ...twins]),
  );
  return { ...report, groups: kept, drifts, dismissed: groups.length - kept.length, warnings };
}

async function deniedPairs(book: LabelBook | undefined): Promise<Set<string>> {
  if (!book?.hasDenials) return new Set();
  const denied = (await book.pairs()).filter(({ votes }) => verdictOf(votes) === false);
  const placeOf = ({ path, startLine, name }: KnownFunction) => `${book.workspace.relative(path)}:${startLine} ${name}`;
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
