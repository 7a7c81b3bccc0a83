import * as vscode from 'vscode';
import type { LabelChange } from '../../engine/reports/clone-labels';
import type { WorkspaceRequest } from '../../engine/workspace/workspace-request';
import type { Services } from '../services';
import type { JobRequest } from '../worker/protocol';
import { warn } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';

type Saving = 'labelClones' | 'importCloneLabels' | 'dismissClones';
export const savingOptions = { deadlineSeconds: 600 };

/** Stores a label or a dismissal. Tells the user, and gives nothing, if that fails. */
export async function saveDecision<Name extends Saving>(
  { engine, clones }: Services,
  name: Name,
  cwd: string,
  requestFrom: (base: WorkspaceRequest) => JobRequest<Name>,
): Promise<LabelChange | undefined> {
  const request = requestFrom(await workspaceRequest(cwd, vscode.Uri.file(cwd)));
  const outcome = await engine.run<Saving>(name, request, savingOptions);
  if (outcome.kind === 'cancelled') return undefined;
  const problem = outcome.kind === 'done' ? outcome.report.problem : outcome.problem;
  if (problem) warn(`Nothing was saved. ${problem.cause} ${problem.cure}`);
  if (problem || outcome.kind !== 'done') return undefined;
  clones.refresh(cwd);
  return outcome.report;
}
