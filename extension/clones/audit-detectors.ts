import * as vscode from 'vscode';
import type { DetectorChoice } from '../../engine/features/clones/detectors/detector-choice';
import type { CloneAuditReport } from '../../engine/reports/clone-audit';
import { portablePath } from '../../engine/workspace/paths';
import type { Services } from '../services';
import { folderOf, pathOf } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';
import { connectDetector, detectorRunsCode } from './detector-setting';
import { chooseFolder } from './places';

/** Audits the built-in detector beside the chosen one, or the models of a file of predictions. */
export async function auditDetectors({ engine, presenter, models }: Services, argument: unknown): Promise<void> {
  const source = argument instanceof vscode.Uri ? { cwd: folderOf(argument), file: argument } : await pickSource();
  if (!source) return;
  const { cwd, file } = source;
  const pairs = file && portablePath(cwd, pathOf(file));
  const isRecorded = /\.[ct]sv$/i.test(pairs ?? '');
  await presenter.show<CloneAuditReport>({
    title: `Audit on ${pairs ?? 'the project’s labels'}`,
    cwd,
    get runsCode() {
      return !isRecorded && detectorRunsCode();
    },
    async run(options) {
      const { detector, endpoint, model } = (isRecorded ? undefined : await connectDetector(models)) ?? {};
      const builtIn: DetectorChoice = { kind: 'built-in' };
      const detectors = detector && detector.kind !== 'built-in' ? [builtIn, detector] : [];
      const request = { ...(await workspaceRequest(cwd, file)), pairs, detectors, endpoint };
      return engine.run('auditClones', request, { ...options, model });
    },
  });
}

async function pickSource(): Promise<{ cwd: string; file?: vscode.Uri } | undefined> {
  const cwd = await chooseFolder();
  if (!cwd) return undefined;
  const own = { label: 'This project’s labels', detail: 'The pairs that people have called clones or not.' };
  const other = { label: 'A file…', detail: 'Labelled pairs as JSON Lines, or recorded predictions as CSV.' };
  const picked = await vscode.window.showQuickPick([own, other], { title: 'Audit Clone Detectors On' });
  if (picked !== other) return picked && { cwd };
  const [file] = (await vscode.window.showOpenDialog({ defaultUri: vscode.Uri.file(cwd) })) ?? [];
  return file && { cwd, file };
}
