import type { LabelChange } from '../../../reports/clone-labels';
import { portablePath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { ProjectStore } from '../../../workspace/project-store';
import type { Workspace } from '../../../workspace/workspace';
import type { CloneOptions, Place } from '../clone-requests';
import { groupId } from '../comparing/identity';
import { findClones } from '../find-clones';
import { openWorkspace } from '../open-workspace';
import { placeFunction } from '../place-function';
import { covers, type Dismissal, type DismissedMember, dismissalFormat, storedMember } from './dismissals';
import { authorOf, reportChange } from './label-change';
import type { DismissRequest } from './label-requests';

/** Marks a group as deliberate, so that scans leave it out, or takes that back. */
export function dismissClones(request: DismissRequest, options: CloneOptions = {}): Promise<LabelChange> {
  return reportChange(async () => {
    const workspace = openWorkspace(request, request.members?.[0]?.file ?? request.paths?.[0]);
    const store = new ProjectStore(workspace, dismissalFormat);
    const named = await membersAt(workspace, request.members ?? []);
    const isMeant = (each: Dismissal) => each.id === request.id || (named.length > 0 && covers(each, named));
    const earlier = store.read().dismissed.filter(isMeant);
    const done = (changed: boolean, summary: string) => ({ changed, summary, file: store.shownAs });
    if (request.undo) {
      if (earlier.length === 0) {
        throw new ProblemError(
          'not-dismissed',
          'No such group has been dismissed.',
          '`inquest clones labels` lists those that have.',
        );
      }
      await store.update(({ dismissed }) => ({ dismissed: dismissed.filter((each) => !isMeant(each)) }));
      return done(true, `No longer dismissed: ${earlier.map(({ members }) => namesOf(members)).join('; ')}.`);
    }
    const group =
      named.length > 1
        ? { id: groupId(named), members: named }
        : await findGroup(request, workspace, named[0], options);
    if (earlier[0] && (!group || named.length > 1))
      return done(false, `Already dismissed: ${namesOf(earlier[0].members)}.`);
    if (!group) {
      const cause = named[0] ? `${named[0].name} is in no group of clones.` : `No group has the id ${request.id}.`;
      throw new ProblemError(
        'no-group',
        cause,
        'Give --in the paths that you scanned, or give each member as FILE:LINE.',
      );
    }
    const fresh: Dismissal = { ...group, author: await authorOf(request, workspace), reason: request.reason };
    await store.update(({ dismissed }) => {
      const outgrown = dismissed.filter(({ members }) => covers(fresh, members));
      const reason = fresh.reason ?? outgrown.find((each) => each.reason)?.reason;
      return { dismissed: [...dismissed.filter((each) => !outgrown.includes(each)), { ...fresh, reason }] };
    });
    return done(true, `Dismissed ${fresh.id}: ${namesOf(fresh.members)}.`);
  });
}

async function membersAt(workspace: Workspace, places: Place[]): Promise<DismissedMember[]> {
  const members = new Map<string, DismissedMember>();
  for (const place of places) {
    const { path, start, name, fingerprint, shape } = await placeFunction(workspace, place);
    members.set(`${path}:${start}`, { file: portablePath(workspace.root, path), name, fingerprint, shape });
  }
  return [...members.values()];
}

async function findGroup(
  request: DismissRequest,
  workspace: Workspace,
  member: DismissedMember | undefined,
  options: CloneOptions,
) {
  const { cwd, unsaved, overrides, fallbacks, paths } = request;
  const { groups, problem } = await findClones({ cwd, unsaved, overrides, fallbacks, paths }, options);
  if (problem) throw new ProblemError(problem.code, problem.cause, problem.cure);
  const isNamed = ({ file, name, fingerprint }: DismissedMember) =>
    file === member?.file && name === member.name && fingerprint === member.fingerprint;
  return groups
    .map(({ id, members }) => ({ id, members: members.map(storedMember(workspace)) }))
    .find(({ id, members }) => id === request.id || members.some(isNamed));
}

function namesOf(members: DismissedMember[]): string {
  const names = members.slice(0, 4).map(({ name, file }) => `${name} in ${file}`);
  return names.join(', ') + (members.length > names.length ? ` and ${members.length - names.length} more` : '');
}
