import * as vscode from 'vscode';
import { pairStyles } from '../clones/pair-styles';
import { fileUri } from '../workspace/documents';
import type { GutterMark, InlineNote, Mark } from './task';

const colour = (name: string) => new vscode.ThemeColor(name);

/**
 * The notes of one line stand in this order. What was observed looks like the debugger's inline values, and what was
 * invented has a dashed frame and no fill.
 */
const noteStyles: Record<InlineNote['kind'], vscode.ThemableDecorationAttachmentRenderOptions> = {
  failure: { color: colour('errorForeground'), fontWeight: 'bold' },
  observed: {
    color: colour('editor.inlineValuesForeground'),
    backgroundColor: colour('editor.inlineValuesBackground'),
  },
  invented: {
    color: colour('descriptionForeground'),
    border: '1px dashed',
    borderColor: colour('editorLineNumber.foreground'),
  },
};
const gutterKinds: GutterMark['kind'][] = ['reached', 'reached-elsewhere', 'unreached', 'stopped'];

/** Draws notes after lines of source, and shapes in the gutter. */
export class SourceMarks implements vscode.Disposable {
  private readonly styles = new Map<string, vscode.TextEditorDecorationType>();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('inquest') && this.draw()),
  );
  private marks: (Mark & { uri: string })[] = [];

  constructor(extension: vscode.Uri) {
    const { createTextEditorDecorationType: create } = vscode.window;
    for (const [kind, style] of Object.entries(noteStyles)) {
      this.styles.set(kind, create({ after: { ...style, fontStyle: 'italic', margin: '0 0 0 2ch' } }));
    }
    for (const [kind, style] of Object.entries(pairStyles)) this.styles.set(kind, create(style));
    for (const kind of gutterKinds) {
      this.styles.set(kind, create({ gutterIconPath: vscode.Uri.joinPath(extension, 'media', `line-${kind}.svg`) }));
    }
  }

  show(cwd: string, marks: Mark[]): void {
    const files = new Set(marks.map(({ file }) => file));
    const uris = new Map([...files].map((file) => [file, fileUri(cwd, file).toString()]));
    this.marks = marks.map((mark) => ({ ...mark, uri: uris.get(mark.file) ?? '' }));
    this.draw();
  }

  dispose(): void {
    vscode.Disposable.from(this.subscriptions, ...this.styles.values()).dispose();
  }

  private draw(): void {
    const wantsNotes = vscode.workspace.getConfiguration('inquest').get('inlineValues', true);
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const uri = document.uri.toString();
      const marks = this.marks.filter(
        (mark) => mark.uri === uri && mark.line <= document.lineCount && (wantsNotes || !('text' in mark)),
      );
      for (const [kind, style] of this.styles) {
        const decorations = marks.filter((mark) => mark.kind === kind).map((mark) => decoration(document, mark));
        editor.setDecorations(style, decorations);
      }
    }
  }
}

function decoration(document: vscode.TextDocument, mark: Mark): vscode.DecorationOptions {
  if ('range' in mark) {
    const renderOptions = mark.after ? { after: { contentText: mark.after } } : undefined;
    return { range: mark.range, hoverMessage: mark.hover, renderOptions };
  }
  const { start, end } = document.lineAt(mark.line - 1).range;
  if (!('text' in mark)) return { range: new vscode.Range(start, start) };
  return {
    range: new vscode.Range(end, end),
    hoverMessage: new vscode.MarkdownString().appendText(mark.hover),
    // The editor would collapse plain spaces, which matter inside a string.
    renderOptions: { after: { contentText: ` ${mark.text} `.replaceAll(' ', '\u00a0') } },
  };
}
