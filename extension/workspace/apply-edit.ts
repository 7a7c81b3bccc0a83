import * as vscode from 'vscode';
import type { LineEdit } from '../../engine/reports/common';
import { fileUri, placeCursor, showFile, warn } from './documents';
import { planEdit } from './plan-edit';

/**
 * Makes the edit in an open editor, where one Undo takes it back, or says why not. It saves nothing: a
 * new file starts as an untitled buffer that knows its path.
 */
export async function applyEdit(cwd: string, edit: LineEdit, createsFile = false): Promise<boolean> {
  const editor = createsFile
    ? await vscode.window.showTextDocument(fileUri(cwd, edit.location.file).with({ scheme: 'untitled' }))
    : await showFile(cwd, edit.location.file);
  if (!editor) return false;
  const { document } = editor;
  const plan = planEdit(document.getText(), edit);
  if (plan.kind === 'refused') {
    warn(plan.reason);
    return false;
  }

  const start = document.positionAt(plan.start);
  const change = new vscode.WorkspaceEdit();
  change.replace(document.uri, new vscode.Range(start, document.positionAt(plan.end)), plan.text);
  const applied = await vscode.workspace.applyEdit(change);
  if (applied) placeCursor(editor, start);
  else warn(`The editor did not accept the edit to ${edit.location.file}. Check that the file is not read-only.`);
  return applied;
}
