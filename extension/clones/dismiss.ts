import * as vscode from 'vscode';
import type { Place } from '../../engine/features/clones/clone-requests';
import type { Services } from '../services';
import { warn } from '../workspace/documents';
import { chooseFolder } from './places';
import { saveDecision, savingOptions } from './save-decision';

export async function dismissGroup(services: Services, cwd: string, members: Place[]): Promise<void> {
  const reason = await vscode.window.showInputBox({
    title: 'Dismiss These Clones',
    prompt: 'Why should these copies stay? You may leave this empty.',
  });
  if (reason === undefined) return;
  const what = { members, reason: reason.trim() || undefined };
  const saved = await saveDecision(services, 'dismissClones', cwd, (base) => ({ ...base, ...what }));
  if (!saved) return;
  vscode.window.setStatusBarMessage(`$(check) Dismissed, in ${saved.file}`, 5000);
  await services.presenter.runAgain();
}

export async function restoreDismissed(services: Services): Promise<void> {
  const cwd = await chooseFolder();
  if (cwd) await restoreGroup(services, cwd);
}

/** Says whether a group was restored. */
export async function restoreGroup(services: Services, cwd: string): Promise<boolean> {
  const outcome = await services.engine.run('listCloneLabels', { cwd }, savingOptions);
  if (outcome.kind === 'cancelled') return false;
  const problem = outcome.kind === 'done' ? outcome.report.problem : outcome.problem;
  const dismissed = outcome.kind === 'done' ? outcome.report.dismissed : [];
  if (dismissed.length === 0) {
    warn(problem ? `${problem.cause} ${problem.cure}` : 'No clones have been dismissed in this project.');
    return false;
  }
  const items = dismissed.map(({ id, author, reason, members }) => ({
    id,
    label: [...new Set(members.map(({ name }) => name))].join(', '),
    description: [...new Set(members.map(({ file }) => file))].join(', '),
    detail: `Dismissed by ${author}${reason ? `: ${reason}` : ''}`,
  }));
  const { id } = (await vscode.window.showQuickPick(items, { title: 'Restore Dismissed Clones' })) ?? {};
  const saved = id && (await saveDecision(services, 'dismissClones', cwd, (base) => ({ ...base, id, undo: true })));
  if (saved) vscode.window.setStatusBarMessage(`$(check) ${saved.summary}`, 5000);
  return Boolean(saved);
}
