import * as vscode from 'vscode';
import type { Receipt, ReceiptedChange } from '../../engine/features/clones/labels/label-requests';
import type { WorkspaceRequest } from '../../engine/workspace/workspace-request';
import { warnOf } from '../advice/advice';
import type { Services } from '../services';
import type { JobRequest } from '../worker/protocol';
import { workspaceRequest } from '../workspace/workspace-request';

type Saving = 'labelClones' | 'importCloneLabels' | 'dismissClones' | 'takeBackOnClones';
export const savingOptions = { deadlineSeconds: 600 };

/** Stores a label or a dismissal. Tells the user, and gives nothing, if that fails. */
export async function saveDecision<Name extends Saving>(
  { engine, clones }: Services,
  name: Name,
  cwd: string,
  requestFrom: (base: WorkspaceRequest) => JobRequest<Name>,
): Promise<ReceiptedChange | undefined> {
  const request = requestFrom(await workspaceRequest(cwd, vscode.Uri.file(cwd)));
  const outcome = await engine.run<Saving>(name, request, savingOptions);
  if (outcome.kind === 'cancelled') return undefined;
  const problem = outcome.kind === 'done' ? outcome.report.problem : outcome.problem;
  if (problem) warnOf(problem, { cwd }, 'Nothing was saved. ');
  if (problem || outcome.kind !== 'done') return undefined;
  clones.refresh(cwd);
  return outcome.report;
}

/** Undoes stored decisions, from the latest on, and says whether that worked. */
export async function takeBack(services: Services, cwd: string, receipts: Receipt[]): Promise<boolean> {
  for (const receipt of receipts.toReversed())
    if (!(await saveDecision(services, 'takeBackOnClones', cwd, (base) => ({ ...base, receipt })))) return false;
  return true;
}
