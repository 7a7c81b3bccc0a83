import * as vscode from 'vscode';
import type { LineEdit } from '../../engine/reports/common';
import { placeCursor, showFile, warn } from './documents';
import { planEdit } from './plan-edit';

/** Makes the edit in an open editor, where one Undo takes it back, or says why not. It does not save. */
export async function applyEdit(cwd: string, edit: LineEdit): Promise<void> {
  const editor = await showFile(cwd, edit.location.file);
  if (!editor) return;
  const { document } = editor;
  const plan = planEdit(document.getText(), edit);
  if (plan.kind === 'refused') return warn(plan.reason);

  const start = document.positionAt(plan.start);
  const change = new vscode.WorkspaceEdit();
  change.replace(document.uri, new vscode.Range(start, document.positionAt(plan.end)), plan.text);
  if (await vscode.workspace.applyEdit(change)) placeCursor(editor, start);
  else warn(`The editor did not accept the edit to ${edit.location.file}. Check that the file is not read-only.`);
}
