import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { LineEdit } from '../../engine/reports/common';
import { normaliseText } from '../../engine/workspace/decode';
import { basisOf } from '../../engine/workspace/line-edits';
import { readText } from '../../engine/workspace/workspace';
import { currentText, fileUri, pathOf, placeCursor, showFile, warn } from './documents';
import { planEdit, refusal } from './plan-edit';

/**
 * The one way in which Inquest changes a text. Make one as a request starts: it keeps the texts that the request's
 * edits are made for, so that each can follow its place through whatever is typed or written later.
 */
export class OfferedEdits {
  private readonly buffers = openTexts();
  private readonly originals = new Map<string | undefined, string>([[basisOf(''), '']]);

  constructor(readonly cwd: string) {}

  /** Call it as soon as an edit arrives. A file that is not open may be written before the user accepts. */
  keep({ location, basis }: LineEdit): void {
    if (this.originals.has(basis)) return;
    const path = pathOf(fileUri(this.cwd, location.file));
    for (const text of [this.buffers.get(path), readText(path), openTexts().get(path)]) {
      if (text !== undefined && basisOf(normaliseText(text)) === basis) this.originals.set(basis, normaliseText(text));
    }
  }

  /**
   * Makes the edit in an open editor, where one Undo takes it back, or says why not. It saves nothing: a new file
   * starts as an untitled buffer that knows its path.
   */
  async apply(edit: LineEdit, createsFile = false): Promise<boolean> {
    this.keep(edit);
    const { file } = edit.location;
    const uri = fileUri(this.cwd, file);
    if (createsFile && existsSync(pathOf(uri))) return refuse(refusal(`${file} has been created meanwhile`).reason);
    const editor = createsFile
      ? await vscode.window.showTextDocument(uri.with({ scheme: 'untitled' }))
      : await showFile(this.cwd, file);
    if (!editor) return false;
    const { document } = editor;
    const plan = planEdit(document.getText(), edit, this.originals.get(edit.basis));
    if (plan.kind === 'refused') return refuse(plan.reason);

    const start = document.positionAt(plan.start);
    const change = new vscode.WorkspaceEdit();
    change.replace(document.uri, new vscode.Range(start, document.positionAt(plan.end)), plan.text);
    if (!(await vscode.workspace.applyEdit(change))) {
      return refuse(`The editor did not accept the edit to ${file}. Check that the file is not read-only.`);
    }
    placeCursor(editor, start);
    return true;
  }

  /** What a file would read with the edit. Tells the user, and gives nothing, if it no longer fits. */
  textAfter(edit: LineEdit): string | undefined {
    const text = currentText(pathOf(fileUri(this.cwd, edit.location.file))) ?? '';
    const plan = planEdit(text, edit, this.originals.get(edit.basis));
    if (plan.kind === 'replace') return text.slice(0, plan.start) + plan.text + text.slice(plan.end);
    warn(plan.reason);
    return undefined;
  }

  /** Makes edits to several files that exist, all or none, as one step to undo. */
  async applyAll(edits: readonly LineEdit[]): Promise<boolean> {
    const change = new vscode.WorkspaceEdit();
    for (const edit of edits.toReversed()) {
      const { document } = (await showFile(this.cwd, edit.location.file)) ?? {};
      if (!document) return false;
      const plan = planEdit(document.getText(), edit, this.originals.get(edit.basis));
      if (plan.kind === 'refused') return refuse(plan.reason);
      change.replace(
        document.uri,
        new vscode.Range(document.positionAt(plan.start), document.positionAt(plan.end)),
        plan.text,
      );
    }
    return (
      (await vscode.workspace.applyEdit(change)) ||
      refuse('The editor did not accept the edit. Check that no file is read-only.')
    );
  }
}

function openTexts(): Map<string, string> {
  const named = vscode.workspace.textDocuments.filter(({ uri, isUntitled }) => uri.scheme === 'file' || isUntitled);
  return new Map(named.map((document) => [pathOf(document.uri), document.getText()]));
}

function refuse(reason: string): false {
  warn(reason);
  return false;
}
