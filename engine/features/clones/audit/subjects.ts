import { ProblemError } from '../../../workspace/problem-error';
import type { WorkspaceRequest } from '../../../workspace/workspace-request';
import { autoSegments } from '../explaining/auto-segments';
import { overlaps } from '../explaining/segment';
import type { LabelledPair, ValuedSpan } from '../labelled-pairs';
import { LabelBook } from '../labels/label-book';
import { mergeLabels, outside, verdictOf } from '../labels/merge-labels';
import { openWorkspace } from '../open-workspace';
import type { Subject } from './examine-detector';

export async function subjectsOf(pairs: LabelledPair[], notices: string[]): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const { id, a, b, clone, segments } of pairs) {
    if (clone === undefined) continue;
    const hasPeoplesSegments = segments.length > 0;
    subjects.push({
      id,
      a,
      b,
      clone,
      hasPeoplesSegments,
      segments: hasPeoplesSegments ? segments : await autoSegments({ a, b }),
    });
  }
  if (subjects.length < pairs.length)
    notices.push(`Left out for lack of a "clone" label: ${pairs.length - subjects.length}.`);
  return withNotice(subjects, notices);
}

/** Automatic similarities or differences stand in only where people marked none of that kind, so neither gets the other's credit. */
export async function storedSubjects(request: WorkspaceRequest, notices: string[]): Promise<Subject[]> {
  const book = new LabelBook(openWorkspace(request));
  const subjects: Subject[] = [];
  const pairs = await book.pairs();
  for (const { a, b, votes, labels } of pairs) {
    const clone = verdictOf(votes);
    if (clone === undefined) continue;
    const people = mergeLabels({ a, b }, labels);
    const isOpen = ({ value }: ValuedSpan) => !people.some((each) => each.value * value > 0);
    const rest = (await autoSegments({ a, b })).filter(isOpen).flatMap((segment) =>
      outside(
        segment,
        people.filter((each) => each.side === segment.side && overlaps(each, segment)),
      ),
    );
    const id = [a, b]
      .map(({ path, name, startLine }) => `${book.workspace.relative(path)}:${startLine ?? name}`)
      .join(' ');
    subjects.push({
      id,
      a,
      b,
      clone,
      segments: [...people, ...rest],
      hasPeoplesSegments: people.some(({ value }) => value > 0),
    });
  }
  if (subjects.length === 0) {
    const cure = 'Label some with `inquest clones label A B --clone` or `--not-clone`, or give a file of pairs.';
    throw new ProblemError('no-labels', 'No pair in this project has been decided to be a clone or not.', cure);
  }
  if (subjects.length < pairs.length)
    notices.push(`Left out for a tied vote, or none: ${pairs.length - subjects.length}.`);
  return withNotice(subjects, notices);
}

function withNotice(subjects: Subject[], notices: string[]): Subject[] {
  const automatic = subjects.filter(({ hasPeoplesSegments }) => !hasPeoplesSegments).length;
  if (automatic > 0) {
    const upshot = 'Those use the automatic ones, and do not count towards alignment.';
    notices.push(`Nobody marked similarities in ${automatic} of ${subjects.length} pairs. ${upshot}`);
  }
  return subjects;
}
