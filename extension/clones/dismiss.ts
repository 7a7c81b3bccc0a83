import * as vscode from 'vscode';
import type { Receipt } from '../../engine/features/clones/labels/label-requests';
import type { CloneLabelsReport } from '../../engine/reports/clone-labels';
import type { CloneGroup } from '../../engine/reports/clones';
import { warnOf } from '../advice/advice';
import type { Services } from '../services';
import { warn } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';
import type { Anchors } from './anchors';
import { chooseFolder, placeOf } from './places';
import { saveDecision, savingOptions, takeBack } from './save-decision';

/** Dismisses each group by itself. One dismissal of all their members would cover any other group among those. */
export async function dismissGroups(
  services: Services,
  cwd: string,
  groups: Pick<CloneGroup, 'members'>[],
  anchors: Anchors,
): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: 'Dismiss These Clones',
    prompt: 'Why should these copies stay? You may leave this empty.',
  });
  if (reason === undefined) return;
  const receipts: Receipt[] = [];
  for (const group of groups) {
    const members = group.members.map((member) => anchors.follow(placeOf(member)));
    const what = { members, reason: reason.trim() || undefined };
    const saved = await saveDecision(services, 'dismissClones', cwd, (base) => ({ ...base, ...what }));
    if (!saved) break;
    if (saved.receipt) receipts.push(saved.receipt);
  }
  if (receipts.length === 0) return;
  const undo = () => takeBack(services, cwd, receipts);
  const name = groups.at(-1)?.members[0]?.name;
  services.decisions.record({ summary: `Dismissed the clones of ${name}.`, topic: 'clones', undo });
}

/** Brings back a dismissed group, or a pair that was labelled as no clones. */
export async function restoreDismissed(services: Services, argument: unknown): Promise<void> {
  const cwd = typeof argument === 'string' ? argument : await chooseFolder();
  if (!cwd) return;
  const request = await workspaceRequest(cwd, vscode.Uri.file(cwd));
  const outcome = await services.engine.run('listCloneLabels', request, savingOptions);
  if (outcome.kind === 'cancelled') return;
  const problem = outcome.kind === 'done' ? outcome.report.problem : outcome.problem;
  if (problem || outcome.kind !== 'done') return problem && warnOf(problem, { cwd });
  const items = leftOut(services, cwd, outcome.report);
  if (items.length === 0) return warn('No clones have been dismissed, or labelled as no clones, in this project.');
  const saved = await (await vscode.window.showQuickPick(items, { title: 'Restore Dismissed Clones' }))?.restore();
  if (!saved) return;
  const undo = () => takeBack(services, cwd, saved.receipt ? [saved.receipt] : []);
  services.decisions.record({ summary: saved.summary, topic: 'clones', undo });
}

function leftOut(services: Services, cwd: string, { dismissed, pairs }: CloneLabelsReport) {
  const item = (members: { name: string; file: string }[], detail: string) => ({
    label: [...new Set(members.map(({ name }) => name))].join(', '),
    description: [...new Set(members.map(({ file }) => file))].join(', '),
    detail,
  });
  const groups = dismissed.map(({ id, author, reason, members }) => ({
    ...item(members, `Dismissed by ${author}${reason ? `: ${reason}` : ''}`),
    restore: () => saveDecision(services, 'dismissClones', cwd, (base) => ({ ...base, id, undo: true })),
  }));
  const denied = pairs.flatMap(({ a, b, verdict, votes }) => {
    if (verdict !== 'not-clone' || !a.location || !b.location) return [];
    const places = { a: placeOf({ location: a.location }), b: placeOf({ location: b.location }) };
    const authors = votes.filter(({ clone }) => !clone).map(({ author }) => author);
    return {
      ...item([a, b], `Not clones, says ${authors.join(' and ')}. This takes back your own label`),
      restore: () => saveDecision(services, 'labelClones', cwd, (base) => ({ ...base, ...places, clone: null })),
    };
  });
  return [...groups, ...denied];
}
