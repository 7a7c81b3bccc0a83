import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { WorkspaceRequest } from '../../engine/workspace/workspace-request';
import { openFiles, pathOf } from './documents';
import { activeInterpreter } from './python-extension';
import { settingsLayers } from './settings-layers';

/** What the editor knows for a run in `cwd`: the unsaved buffers, and the settings that apply to `resource`. */
export async function workspaceRequest(cwd: string, resource: vscode.Uri | undefined): Promise<WorkspaceRequest> {
  const unsaved = unsavedTexts();
  const layers = settingsLayers({
    cwd,
    activeInterpreter: await activeInterpreter(resource),
    folders: new Map(vscode.workspace.workspaceFolders?.map(({ name, uri }) => [name, pathOf(uri)])),
    setByUser: (name) => setByUser(name, resource),
  });
  return { cwd, unsaved, ...layers };
}

export function setByUser(name: string, resource: vscode.Uri | undefined): unknown {
  const setting = vscode.workspace.getConfiguration(undefined, resource).inspect<unknown>(name);
  return setting?.workspaceFolderValue ?? setting?.workspaceValue ?? setting?.globalValue;
}

export function unsavedTexts(): Record<string, string> {
  const dirty = openFiles().filter((document) => document.isDirty);
  return Object.fromEntries(dirty.map((document) => [pathOf(document.uri), document.getText()]));
}

/** New files that have a path but were never saved, such as one that an inserted test began. */
export function unwrittenFiles(): Record<string, string> {
  const named = vscode.workspace.textDocuments.filter(({ isUntitled, uri }) => isUntitled && isAbsolute(pathOf(uri)));
  return Object.fromEntries(named.map((document) => [pathOf(document.uri), document.getText()]));
}
