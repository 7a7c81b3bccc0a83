import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Problem } from '../../engine/reports/common';
import { withoutLinks } from '../workspace/documents';
import { inEditorWords, type Remedy, reworded } from './editor-words';
import { type Asked, holderOf, nodeAt, resourceOf } from './holders';

/** A button, and the message that it stands under. */
export interface Offer {
  message: string;
  remedy: Remedy;
}

/** The one way in which the engine's messages reach the user: in the editor's words, with buttons for their cures. */
export function advised<Part>(part: Part, asked: Asked): { part: Part; offers: Offer[] } {
  const offers: Offer[] = [];
  const reword = (message: string, field: string) => {
    // A cause names the setting that lent a value, while a cure may name the file, which wins over that.
    const { text, remedies } = inEditorWords(message, (key) => {
      const holder = holderOf(asked, key);
      const { remedy } = holder.lender ?? {};
      const isCause = /^(cause|detail|foundBy)$/.test(field);
      return isCause && remedy?.kind === 'setting' ? { file: holder.file, setting: remedy.name } : holder;
    });
    if (!offers.some((offer) => offer.message === text))
      offers.push(...remedies.map((remedy) => ({ message: text, remedy })));
    return text;
  };
  return { part: reworded(part, reword), offers };
}

/** For a problem that has no report to stand in. */
export function warnOf(problem: Problem, asked: Asked, lead = ''): void {
  const { part, offers } = advised(problem, asked);
  const items = offers.flatMap(({ message, remedy }) => (message === part.cure ? { title: remedy.label, remedy } : []));
  void vscode.window
    .showWarningMessage(withoutLinks(`${lead}${part.cause} ${part.cure}`), ...items)
    .then((chosen) => chosen && follow(chosen.remedy, asked));
}

export async function follow(remedy: Remedy, asked: Asked): Promise<void> {
  if (remedy.kind === 'command') await vscode.commands.executeCommand(remedy.command);
  else if (remedy.kind === 'setting') await openSetting(remedy.name, resourceOf(asked));
  else await openAt(vscode.Uri.file(remedy.path), remedy.key, existsSync(remedy.path));
}

/** A folder's value wins over the workspace's, and that over the user's. */
async function openSetting(name: string, resource: vscode.Uri): Promise<void> {
  const { workspaceFolderValue, workspaceValue } =
    vscode.workspace.getConfiguration(undefined, resource).inspect(name) ?? {};
  const folder = vscode.workspace.getWorkspaceFolder(resource);
  const { workspaceFile } = vscode.workspace;
  if (folder && workspaceFolderValue !== undefined)
    await openAt(vscode.Uri.joinPath(folder.uri, '.vscode', 'settings.json'), name, true);
  else if (workspaceValue === undefined) await vscode.commands.executeCommand('workbench.action.openSettings', name);
  else if (workspaceFile?.scheme === 'file') await openAt(workspaceFile, name, true);
  else await vscode.commands.executeCommand('workbench.action.openWorkspaceSettings', { query: name });
}

/** A file that does not exist is begun with the key in it, and left for the user to save. */
async function openAt(uri: vscode.Uri, key: string | undefined, exists: boolean): Promise<void> {
  const editor = await vscode.window.showTextDocument(exists ? uri : uri.with({ scheme: 'untitled' }));
  const { document } = editor;
  const [group, name] = key?.split('.') ?? [];
  if (document.getText() === '' && name) {
    await editor.insertSnippet(new vscode.SnippetString(`{\n\t"${group}": {\n\t\t"${name}": $0\n\t}\n}\n`));
    return;
  }
  const node = key && (nodeAt(document.getText(), key) ?? nodeAt(document.getText(), group ?? ''));
  if (!node) return;
  const end = node.type === 'object' ? node.offset : node.offset + node.length;
  editor.selection = new vscode.Selection(document.positionAt(node.offset), document.positionAt(end));
  editor.revealRange(editor.selection);
}
