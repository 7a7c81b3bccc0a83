import type { Original } from '../../../languages/merging';
import { unsafeEdit } from '../../../languages/merging';
import type { CloneGroup, CloneMember, ClonesReport } from '../../../reports/clones';
import { canonicalPath, portablePath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { CloneEditRequest, Place } from '../clone-requests';
import type { Drift } from '../indexing/drifts';
import { isTestFile } from '../indexing/read-source';
import { locateSpan, placeFunction } from '../place-function';

export interface Chosen {
  original: Original;
  member: CloneMember;
}

export async function copiesAt(workspace: Workspace, places: readonly Place[]): Promise<Chosen[]> {
  const chosen: Chosen[] = [];
  for (const place of places) {
    const placed = await placeFunction(workspace, place);
    const { unit, path, fileText: text, start, source, name, fingerprint, shape } = placed;
    const end = start + source.length;
    if (chosen.some(({ original }) => original.path === path && original.start < end && start < original.end)) {
      throw new ProblemError('same-function', `Two of the places overlap, in ${name}.`, 'Give each copy once.');
    }
    const { file, startLine, endLine } = locateSpan(workspace, placed, { start: 0, end: source.length });
    chosen.push({
      original: { unit, path, text, start, end, name, isTest: isTestFile(portablePath(workspace.root, path)) },
      member: { name, location: { file, startLine, endLine }, fingerprint, shape },
    });
  }
  return chosen;
}

/** The places of the group that has an id, or of the smallest member around one line. */
export function placesOfGroup(
  workspace: Workspace,
  { groups }: ClonesReport,
  { id, members: [place] = [] }: CloneEditRequest,
): Place[] {
  const all = groups.flatMap((group): CloneGroup[] => [group, ...(group.parts ?? [])]);
  const sizeAround = ({ members }: CloneGroup) =>
    Math.min(
      ...members
        .map(({ location }) => location)
        .filter(
          (location) =>
            place &&
            workspace.pathOf(location) === canonicalPath(place.file, workspace.cwd) &&
            location.startLine <= place.line &&
            place.line <= location.endLine,
        )
        .map(({ startLine, endLine }) => endLine - startLine),
    );
  const [group, second] = id
    ? all.filter((each) => each.id.startsWith(id))
    : all.filter((each) => sizeAround(each) < Infinity).sort((a, b) => sizeAround(a) - sizeAround(b));
  if (!group || (id && second && second.id !== group.id)) {
    const cause = group
      ? `Several groups have an id that starts with ${id}.`
      : id
        ? `No group has the id ${id}.`
        : `${place?.file}:${place?.line} is in no group of clones.`;
    throw new ProblemError(
      'no-group',
      cause,
      'Give --in the paths that you scanned, or give each member as FILE:LINE.',
    );
  }
  if (group.unit === 'class') {
    const parts = group.parts
      ?.slice(0, 5)
      .map((part) => part.id)
      .join(', ');
    throw new ProblemError(
      unsafeEdit,
      'These are whole classes. With one in place of the others, their names, their instances and what they inherit would change.',
      `Have one import or extend the other by hand, or merge their parts one by one: ${parts}.`,
    );
  }
  return group.members.map(({ location }) => ({
    file: workspace.pathOf(location),
    line: location.startLine,
    endLine: location.endLine,
  }));
}

/** The edited code around a line, as it was and as it is, and the twins that stayed behind. */
export function driftAt(workspace: Workspace, drifts: readonly Drift[], place: Place | undefined): Original[] {
  const drift = drifts.findLast(
    ({ edited: { path, record } }) =>
      place &&
      path === canonicalPath(place.file, workspace.cwd) &&
      record.startLine <= place.line &&
      place.line <= record.endLine,
  );
  if (!drift) {
    throw new ProblemError(
      'no-drift',
      `Nothing at ${place?.file}:${place?.line} was edited without its twins.`,
      '`inquest clones` lists what was. Give --base a commit before an edit that is committed.',
    );
  }
  return [drift.before, drift.edited, ...drift.twins].map((each) => {
    const { name, start, end } = each.record;
    return {
      unit: drift.unit,
      path: each.path,
      text: ('holder' in each ? each.holder : each).file.text,
      start,
      end,
      name,
      isTest: each.isTest,
    };
  });
}
