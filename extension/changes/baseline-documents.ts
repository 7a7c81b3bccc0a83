import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { LineEdit } from '../../engine/reports/common';
import { fileUri } from '../workspace/documents';
import type { OfferedEdits } from '../workspace/offered-edits';
import { digest } from './baselines';

const scheme = 'inquest-baseline';

/** Gives the diff editor its read-only side. */
export class BaselineDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === scheme && this.texts.delete(uri.query)),
  );

  async openDiff(file: vscode.Uri, baseline: { text: string; label: string }, line: number): Promise<void> {
    const title = `${basename(file.path)} (${baseline.label} ↔ now)`;
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    await vscode.commands.executeCommand('vscode.diff', this.uriOf(file, baseline.text), file, title, { selection });
  }

  /** Shows what edits would do, a tab for each file. */
  async preview(offered: OfferedEdits, edits: readonly LineEdit[]): Promise<void> {
    for (const edit of edits.toReversed()) {
      const [file, text] = [fileUri(offered.cwd, edit.location.file), offered.textAfter(edit)];
      if (text === undefined) return;
      const title = `${basename(file.path)} (now ↔ offered)`;
      await vscode.commands.executeCommand('vscode.diff', file, this.uriOf(file, text), title, { preview: false });
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private uriOf(file: vscode.Uri, text: string): vscode.Uri {
    const query = digest(file.path + text);
    this.texts.set(query, text);
    return file.with({ scheme, query });
  }
}
