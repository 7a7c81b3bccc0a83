import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Baseline } from '../../engine/features/changes/check-request';
import type { CheckReport, FunctionVerdict } from '../../engine/reports/check';
import type { ShownCheckReport } from '../../engine/reports/view-messages';
import type { Services } from '../services';
import type { Outcome } from '../worker/engine-client';
import { currentText } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { unwrittenFiles, workspaceRequest } from '../workspace/workspace-request';
import type { Judged } from './baseline-decisions';
import type { CheckOptions } from './checker';

export async function openDiff(
  { baselineDocuments }: Services,
  cwd: string,
  { files, baseline: label }: CheckReport,
  { oldFile, location, line = location.startLine }: FunctionVerdict,
): Promise<void> {
  const textOf = (file?: string) => files.find((each) => each.file === file)?.baselineText;
  const text = textOf(oldFile) ?? textOf(location.file) ?? files[0]?.baselineText ?? '';
  await baselineDocuments.openDiff(vscode.Uri.file(resolve(cwd, location.file)), { text, label }, line);
}

/** Adds a function's witness as a test, unless that has been done. */
export async function saveTest(
  { engine, sandbox, addedTests }: Services,
  { verdict: { name, location, witness }, cwd }: Judged,
  { baseline, seed }: { baseline: Baseline | undefined; seed: number },
  options: CheckOptions,
): Promise<Outcome<ShownCheckReport['savedTest']>> {
  const path = resolve(cwd, location.file);
  const inputs = witness?.isGiven && witness.call ? [witness.call] : undefined;
  const source = currentText(path)
    ?.split('\n')
    .slice(location.startLine - 1, location.endLine);
  const about = ['witness', path, name, source, inputs];
  const [present] = await addedTests.reveal(cwd, about);
  if (present) return { kind: 'done', report: { outcome: 'present', function: name, file: present } };

  options.onProgress?.('Running the test on both versions');
  const edits = new OfferedEdits(cwd);
  const workspace = await workspaceRequest(cwd, vscode.Uri.file(path));
  const unsaved = { ...unwrittenFiles(), ...workspace.unsaved };
  const request = { ...workspace, unsaved, file: location.file, function: name, baseline, seed, inputs };
  const outcome = await engine.run('witnessTest', request, { ...options, allowWithoutSandbox: () => sandbox.allow() });
  if (outcome.kind !== 'done') return outcome;
  const test = outcome.report;
  if (test.outcome === 'declined') return { kind: 'done', report: { ...test, function: name } };
  const [file] = await addedTests.add(edits, about, [{ ...test, names: [test.name] }]);
  const reason = `The edit to ${test.edit.location.file} could not be made.`;
  const result = file ? { outcome: 'added' as const, file } : { outcome: 'declined' as const, reason };
  return { kind: 'done', report: { ...result, function: name } };
}
