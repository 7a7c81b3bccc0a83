import { basename } from 'node:path';
import * as vscode from 'vscode';
import { digest } from './baselines';

const scheme = 'inquest-baseline';

/** Gives the diff editor its read-only left side. */
export class BaselineDocuments implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query),
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === scheme && this.texts.delete(uri.query)),
  );

  async openDiff(file: vscode.Uri, baseline: { text: string; label: string }, line: number): Promise<void> {
    const query = digest(file.path + baseline.text);
    this.texts.set(query, baseline.text);
    const title = `${basename(file.path)} (${baseline.label} ↔ now)`;
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    await vscode.commands.executeCommand('vscode.diff', file.with({ scheme, query }), file, title, { selection });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
