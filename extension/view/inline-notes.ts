import * as vscode from 'vscode';
import { fileUri } from '../workspace/documents';
import type { InlineNote } from './task';

/** Draws notes after lines of source, in the colours of the debugger's inline values. */
export class InlineNotes implements vscode.Disposable {
  private readonly style = vscode.window.createTextEditorDecorationType({
    after: {
      color: new vscode.ThemeColor('editor.inlineValuesForeground'),
      backgroundColor: new vscode.ThemeColor('editor.inlineValuesBackground'),
      fontStyle: 'italic',
      margin: '0 0 0 2ch',
    },
  });
  private readonly subscriptions = vscode.Disposable.from(
    this.style,
    vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('inquest') && this.draw()),
  );
  private notes: (InlineNote & { uri: string })[] = [];

  show(cwd: string, notes: InlineNote[]): void {
    this.notes = notes.map((note) => ({ ...note, uri: fileUri(cwd, note.file).toString() }));
    this.draw();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private draw(): void {
    const wanted = vscode.workspace.getConfiguration('inquest').get('inlineValues', true);
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const uri = document.uri.toString();
      const notes = this.notes.filter((note) => wanted && note.uri === uri && note.line <= document.lineCount);
      editor.setDecorations(
        this.style,
        notes.map(({ line, text, hover }) => {
          const { end } = document.lineAt(line - 1).range;
          return {
            range: new vscode.Range(end, end),
            hoverMessage: new vscode.MarkdownString().appendText(hover),
            // The editor would collapse plain spaces, which matter inside a string.
            renderOptions: { after: { contentText: ` ${text} `.replaceAll(' ', '\u00a0') } },
          };
        }),
      );
    }
  }
}
