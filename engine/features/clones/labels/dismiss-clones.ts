import type { LabelChange } from '../../../reports/clone-labels';
import type { CloneMember, CloneUnit } from '../../../reports/clones';
import { portablePath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { ProjectStore } from '../../../workspace/project-store';
import type { Workspace } from '../../../workspace/workspace';
import type { CloneOptions, Place } from '../clone-requests';
import { groupId } from '../comparing/identity';
import { findClones } from '../find-clones';
import { openWorkspace } from '../open-workspace';
import { placeClass, placeFunction } from '../place-function';
import { covers, type Dismissal, type DismissedMember, dismissalFormat } from './dismissals';
import { authorOf, reportChange } from './label-change';
import type { DismissRequest } from './label-requests';

/** Marks a group as deliberate, so that scans leave it out, or takes that back. */
export function dismissClones(request: DismissRequest, options: CloneOptions = {}): Promise<LabelChange> {
  return reportChange(async () => {
    const workspace = openWorkspace(request, request.members?.[0]?.file ?? request.paths?.[0]);
    const store = new ProjectStore(workspace, dismissalFormat);
    const { unit, members: named } = await membersAt(workspace, request.members ?? []);
    const isMeant = (each: Dismissal) =>
      each.id === request.id || (named.length > 0 && covers(each, { unit, members: named }));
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
        ? { id: groupId(named), unit, members: named }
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
      const outgrown = dismissed.filter((each) => each.unit === fresh.unit && covers(fresh, each));
      const reason = fresh.reason ?? outgrown.find((each) => each.reason)?.reason;
      return { dismissed: [...dismissed.filter((each) => !outgrown.includes(each)), { ...fresh, reason }] };
    });
    return done(true, `Dismissed ${fresh.id}: ${namesOf(fresh.members)}.`);
  });
}

async function membersAt(workspace: Workspace, places: Place[]): Promise<Pick<Dismissal, 'unit' | 'members'>> {
  const units = new Set<CloneUnit>();
  const members = new Map<string, DismissedMember>();
  for (const place of places) {
    const { unit, path, start, name, fingerprint, shape } =
      (await placeClass(workspace, place)) ?? (await placeFunction(workspace, place));
    units.add(unit);
    members.set(`${path}:${start}`, { file: portablePath(workspace.root, path), name, fingerprint, shape });
  }
  const [unit = 'function', other] = units;
  if (other) {
    throw new ProblemError(
      'mixed-units',
      `The places are of a ${unit} and of a ${other}.`,
      'Give each member as the scan lists it.',
    );
  }
  return { unit: storedUnit(unit), members: [...members.values()] };
}

const storedUnit = (unit: CloneUnit) => (unit === 'function' ? undefined : unit);

async function findGroup(
  request: DismissRequest,
  workspace: Workspace,
  member: DismissedMember | undefined,
  options: CloneOptions,
) {
  const { cwd, unsaved, overrides, fallbacks, paths } = request;
  const { groups, problem } = await findClones({ cwd, unsaved, overrides, fallbacks, paths }, options);
  if (problem) throw new ProblemError(problem.code, problem.cause, problem.cure);
  const stored = ({ name, location, fingerprint, shape }: CloneMember): DismissedMember => ({
    file: portablePath(workspace.root, workspace.pathOf(location)),
    name,
    fingerprint,
    shape,
  });
  const isNamed = ({ file, name, fingerprint }: DismissedMember) =>
    file === member?.file && name === member.name && fingerprint === member.fingerprint;
  return groups
    .flatMap((group) => [group, ...(group.parts ?? [])])
    .map(({ id, unit, members }) => ({ id, unit: storedUnit(unit), members: members.map(stored) }))
    .find(({ id, members }) => id === request.id || members.some(isNamed));
}

function namesOf(members: DismissedMember[]): string {
  const names = members.slice(0, 4).map(({ name, file }) => `${name} in ${file}`);
  return names.join(', ') + (members.length > names.length ? ` and ${members.length - names.length} more` : '');
}
