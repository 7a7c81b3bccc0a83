import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Place } from '../../engine/features/clones/clone-requests';
import { comparisonsOf, type ShownClones } from '../../engine/reports/clone-views';
import type { CloneGroup, CloneMember, ClonesReport } from '../../engine/reports/clones';
import type { Services } from '../services';
import { workspaceRequest } from '../workspace/workspace-request';
import { Anchors } from './anchors';
import { connectDetector, detectorRunsCode } from './detector-setting';
import { dismissGroups, restoreDismissed } from './dismiss';
import { showEdit } from './edit-clones';
import { examinePair } from './pair-task';
import { chooseFolder, placeOf, scannedPaths, targetOf } from './places';
import { savingOptions } from './save-decision';

const most = { groups: 200, members: 20 };

export async function findClones(services: Services): Promise<void> {
  const cwd = await chooseFolder();
  if (cwd) await showClones(services, cwd, undefined);
}

export async function findClonesByRunning(services: Services): Promise<void> {
  const cwd = await chooseFolder();
  if (cwd) await showClones(services, cwd, undefined, true);
}

export async function findClonesOfFunction(services: Services, argument: unknown): Promise<void> {
  const target = targetOf(argument);
  if (target) await showClones(services, target.cwd, target.a);
}

async function showClones(
  services: Services,
  cwd: string,
  subject: Place | undefined,
  behaviour = false,
): Promise<void> {
  const { presenter, models, clones } = services;
  const asked = new Anchors(cwd);
  let [anchors, groups]: [Anchors, CloneGroup[]] = [asked, []];
  await presenter.show<ShownClones>({
    title: `Clones in ${basename(cwd)}`,
    cwd,
    topic: 'clones',
    get runsCode() {
      return behaviour || detectorRunsCode();
    },
    async run(options) {
      const { model, ...detector } = await connectDetector(models);
      const request = { ...(await workspaceRequest(cwd, vscode.Uri.file(cwd))), ...detector, paths: scannedPaths(cwd) };
      anchors = new Anchors(cwd);
      const of = subject && asked.follow(subject);
      const outcome = await clones.engine.run(
        'clones',
        { ...request, of, behaviour, isTrusted: vscode.workspace.isTrusted },
        { ...options, onReport: undefined, model },
      );
      if (outcome.kind !== 'done') return outcome;
      ({ groups } = outcome.report);
      clones.refresh(cwd);
      return { kind: 'done', report: shorten(outcome.report) };
    },
    async act({ name, index }, report) {
      const follow = (member: CloneGroup['members'][number]) => anchors.follow(placeOf(member));
      if (name === 'compare') {
        const pair = comparisonsOf(report)[index];
        if (pair) await examinePair(services, cwd, follow(pair.a), follow(pair.b));
      } else if (name === 'merge') {
        const id = report.groups[index]?.id;
        if (id) await showEdit(services, { cwd, action: 'merge', id });
      } else if (name === 'restore') {
        await restoreDismissed(services, cwd);
      } else if (name === 'dismiss') {
        const meant = groups.filter(({ id }) => report.subject || id === report.groups[index]?.id);
        const own = report.subject ? await groupsOf(services, cwd, report.subject) : [];
        await dismissGroups(services, cwd, [...own, ...meant], anchors);
      }
    },
  });
}

/** The groups of a whole scan that a function is in. */
async function groupsOf({ clones }: Services, cwd: string, { name, location }: CloneMember): Promise<CloneGroup[]> {
  const request = { ...(await workspaceRequest(cwd, vscode.Uri.file(cwd))), paths: scannedPaths(cwd) };
  const isTrusted = vscode.workspace.isTrusted;
  const outcome = await clones.engine.run('clones', { ...request, isTrusted }, savingOptions);
  const all = outcome.kind === 'done' ? outcome.report.groups.flatMap((group) => group.parts ?? [group]) : [];
  const isIt = (member: CloneMember) => member.name === name && member.location.file === location.file;
  return all.filter(({ unit, members }) => unit === 'function' && members.some(isIt));
}

function shorten(report: ClonesReport): ShownClones {
  const groups = report.groups
    .slice(0, most.groups)
    .map((group) => ({ ...group, size: group.members.length, members: group.members.slice(0, most.members) }));
  const drifts = report.drifts.map((drift) => ({ ...drift, twins: drift.twins.slice(0, most.members) }));
  return { ...report, groups, drifts, groupCount: report.groups.length };
}
