import type { Span } from '../../../languages/structure';
import type { CloneLabelsReport } from '../../../reports/clone-labels';
import { type Location, schemaVersion } from '../../../reports/common';
import { canonicalPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { ProjectStore } from '../../../workspace/project-store';
import type { Workspace } from '../../../workspace/workspace';
import type { WorkspaceRequest } from '../../../workspace/workspace-request';
import { overlaps } from '../explaining/segment';
import { openWorkspace } from '../open-workspace';
import { locateSpan } from '../place-function';
import { dismissalFormat } from './dismissals';
import type { KnownFunction } from './function-finder';
import { LabelBook, type PairLabels } from './label-book';
import { mergeLabels, verdictOf } from './merge-labels';

/** Everyone's labels, merged and placed in the present code, and the dismissed groups. */
export async function listLabels(request: WorkspaceRequest): Promise<CloneLabelsReport> {
  const report = { schemaVersion, kind: 'clones-labels' } as const;
  try {
    const workspace = openWorkspace(request);
    const pairs = (await new LabelBook(workspace).pairs()).map((pair) => describePair(workspace, pair));
    const dismissed = new ProjectStore(workspace, dismissalFormat).read().dismissed.map(({ members, ...rest }) => ({
      ...rest,
      members: members.map(({ name, file }) => ({
        name,
        file: workspace.relative(canonicalPath(file, workspace.root)),
      })),
    }));
    return { ...report, outcome: 'listed', pairs, dismissed };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ...report, outcome: 'not-run', problem: error.problem, pairs: [], dismissed: [] };
  }
}

function describePair(workspace: Workspace, pair: PairLabels): CloneLabelsReport['pairs'][number] {
  const { votes, labels, opinions } = pair;
  const locate = ({ path, start }: KnownFunction, span: Span): Location | undefined =>
    start === undefined
      ? undefined
      : locateSpan(workspace, { path, start, fileText: workspace.read(path) ?? '' }, span);
  const describe = (each: KnownFunction) => ({
    name: each.name,
    file: workspace.relative(each.path),
    location: locate(each, { start: 0, end: each.source.length }),
  });
  const clone = verdictOf(votes);
  return {
    a: describe(pair.a),
    b: describe(pair.b),
    votes,
    verdict: votes.length === 0 ? 'none' : clone === undefined ? 'tied' : clone ? 'clone' : 'not-clone',
    segments: mergeLabels(pair, labels).map(({ side, value, ...span }) => ({
      side,
      value,
      location: locate(pair[side], span),
      text: pair[side].source.slice(span.start, span.end),
      authors: [
        ...new Set(labels.filter((each) => each.side === side && overlaps(each, span)).map(({ author }) => author)),
      ],
    })),
    lapsed: opinions.flatMap(({ lapsed }) => lapsed).length,
  };
}
