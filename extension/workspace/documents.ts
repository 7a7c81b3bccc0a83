import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../../engine/reports/common';
import { decodeText } from '../../engine/workspace/decode';
import { capitaliseDrive } from '../../engine/workspace/paths';
import { readText } from '../../engine/workspace/workspace';

/** The one place where a URI becomes a path. The editor lowers the drive letter, which some test runners reject. */
export function pathOf(uri: vscode.Uri): string {
  return capitaliseDrive(uri.fsPath);
}

/** What a report's `file` stands for. */
export function fileUri(cwd: string, file: string): vscode.Uri {
  return looseBuffers().get(file)?.uri ?? vscode.Uri.file(resolve(cwd, file));
}

/** The open texts that are no files, such as untitled ones and notebook cells, by the names that reports give them. */
export function looseBuffers(): Map<string, vscode.TextDocument> {
  const loose = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme !== 'file');
  return new Map(loose.map((document) => [bufferName(document), document]));
}

export function bufferName({ uri, isUntitled }: vscode.TextDocument): string {
  return isUntitled ? uri.path : uri.toString();
}

/** The file's workspace folder, or its own folder if it lies in none. */
export function folderOf(uri: vscode.Uri): string {
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  return folder ? pathOf(folder.uri) : dirname(pathOf(uri));
}

export const rootPaths = (): string[] => vscode.workspace.workspaceFolders?.map(({ uri }) => pathOf(uri)) ?? [];

export function openFiles(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === 'file');
}

/** A file's text as the user sees it. One that an inserted test began has a path before it is saved. */
export function currentText(path: string): string | undefined {
  const isIt = ({ uri, isUntitled }: vscode.TextDocument) =>
    (uri.scheme === 'file' || isUntitled) && pathOf(uri) === path;
  const document = vscode.workspace.textDocuments.find(isIt);
  return document?.isDirty ? document.getText() : readText(path);
}

/** The editor may restore a document with unsaved edits in it, and then only the disk has its saved text. */
export function savedText(document: vscode.TextDocument): string | undefined {
  try {
    return document.isDirty
      ? decodeText(readFileSync(pathOf(document.uri))).replaceAll(
          '\n',
          document.eol === vscode.EndOfLine.CRLF ? '\r\n' : '\n',
        )
      : document.getText();
  } catch {
    return undefined;
  }
}

export async function openLocation(cwd: string, location: Location): Promise<void> {
  const editor = await showFile(cwd, location.file);
  if (!editor) return;
  const line = editor.document.lineAt(Math.min(location.startLine, editor.document.lineCount) - 1);
  const column = location.startColumn ? location.startColumn - 1 : line.firstNonWhitespaceCharacterIndex;
  placeCursor(editor, new vscode.Position(line.lineNumber, column));
}

/** Tells the user, and gives nothing, if the file cannot be opened. */
export async function showFile(cwd: string, file: string): Promise<vscode.TextEditor | undefined> {
  const uri = fileUri(cwd, file);
  const visible = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  try {
    return await vscode.window.showTextDocument(uri, { viewColumn: visible?.viewColumn });
  } catch {
    warn(`${file} could not be opened. If it was moved or deleted, run Inquest again.`);
    return undefined;
  }
}

export function placeCursor(editor: vscode.TextEditor, position: vscode.Position): void {
  editor.selection = new vscode.Selection(position, position);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** A notification turns `[label](target)` into a link, even to a command, and a file's name must stay text. */
export function warn(message: string): void {
  void vscode.window.showWarningMessage(withoutLinks(message));
}

export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
