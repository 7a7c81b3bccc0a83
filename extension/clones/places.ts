import * as vscode from 'vscode';
import * as z from 'zod';
import { explainClonesRequestSchema, type Place } from '../../engine/features/clones/clone-requests';
import type { Location } from '../../engine/reports/common';
import { portablePath } from '../../engine/workspace/paths';
import { capabilitiesOf } from '../capabilities';
import { folderOf, pathOf, warn } from '../workspace/documents';

/** A function, and perhaps another to compare it with. Marks and quick fixes pass one to their command. */
const targetSchema = explainClonesRequestSchema
  .pick({ a: true })
  .extend({ cwd: z.string(), b: explainClonesRequestSchema.shape.b.optional() });
export type Target = z.infer<typeof targetSchema>;

export const isSource = ({ uri, languageId }: vscode.TextDocument): boolean =>
  uri.scheme === 'file' && capabilitiesOf(languageId) !== undefined;

export const placeOf = ({ location }: { location: Location }): Place => ({
  file: location.file,
  line: location.startLine,
  endLine: location.endLine,
});

export const rangeOf = ({ startLine, startColumn = 1, endLine, endColumn = 1 }: Location): vscode.Range =>
  new vscode.Range(startLine - 1, startColumn - 1, endLine - 1, endColumn - 1);

/** The command's argument, or else the cursor's line. Tells the user if there is neither. */
export function targetOf(argument: unknown): Target | undefined {
  const given = targetSchema.safeParse(argument).data;
  if (given) return given;
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isSource(editor.document)) {
    warn('Put the cursor in a function of a saved Python, TypeScript, JavaScript or Java file.');
    return undefined;
  }
  const cwd = folderOf(editor.document.uri);
  return { cwd, a: { file: portablePath(cwd, pathOf(editor.document.uri)), line: editor.selection.active.line + 1 } };
}

/** The workspace folder of the active file, or the one that the user picks, or the folder of a lone file. */
export async function chooseFolder(): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const active = vscode.window.activeTextEditor?.document.uri;
  const known = (active && vscode.workspace.getWorkspaceFolder(active)) ?? (folders[1] ? undefined : folders[0]);
  const folder = known ?? (folders[1] && (await vscode.window.showWorkspaceFolderPick()));
  if (folder) return pathOf(folder.uri);
  if (folders.length > 0) return undefined;
  if (active?.scheme === 'file') return folderOf(active);
  warn('Open a folder or a file first.');
  return undefined;
}

/** A lone file's folder may be the user's whole home, so only the file is scanned. */
export function scannedPaths(cwd: string): string[] | undefined {
  if (vscode.workspace.getWorkspaceFolder(vscode.Uri.file(cwd))) return undefined;
  const open = vscode.workspace.textDocuments.filter((each) => isSource(each) && folderOf(each.uri) === cwd);
  return open.map(({ uri }) => pathOf(uri));
}
