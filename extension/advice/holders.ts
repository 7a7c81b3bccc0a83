import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import * as vscode from 'vscode';
import { foldersUpFrom, portablePath } from '../../engine/workspace/paths';
import { settingsFileName } from '../../engine/workspace/settings-schema';
import { repositoryOf } from '../../engine/workspace/workspace';
import { currentText, pathOf } from '../workspace/documents';
import { borrowedSettings, ownSettings } from '../workspace/settings-layers';
import { setByUser } from '../workspace/workspace-request';
import type { Holder } from './editor-words';

/** Where a question was asked. */
export interface Asked {
  cwd: string;
  subject?: vscode.Uri;
}

export const resourceOf = ({ cwd, subject }: Asked): vscode.Uri =>
  subject?.scheme === 'file' ? subject : vscode.Uri.file(cwd);

/** Goes through the sources of a setting in the order in which the engine takes them. */
export function holderOf(asked: Asked, key: string): Holder {
  const resource = resourceOf(asked);
  const isSet = (name: string | undefined) => name && !/^\s*$/.test(String(setByUser(name, resource) ?? ''));
  const path = settingsFileFor(asked);
  const file = { path, shownAs: portablePath(asked.cwd, path) };
  if (isSet(ownSettings[key])) return { file, setting: ownSettings[key] };
  if (nodeAt(currentText(path) ?? '', key)) return { file };
  if (key === 'python.interpreter' && vscode.extensions.getExtension('ms-python.python')?.isActive) {
    const remedy = { kind: 'command', label: 'Select Interpreter', command: 'python.setInterpreter' } as const;
    return { file, lender: { name: 'the Python extension', remedy } };
  }
  const name = borrowedSettings[key]?.find(isSet);
  if (!name) return { file };
  return {
    file,
    lender: { name: `the setting \`${name}\``, remedy: { kind: 'setting', label: `Open ${name}`, name } },
  };
}

/** The nearest one. Where there is none, one in the folder would apply. */
function settingsFileFor(asked: Asked): string {
  const start = pathOf(resourceOf(asked));
  const isLone = !vscode.workspace.getWorkspaceFolder(resourceOf(asked));
  const last = repositoryOf(asked.cwd) ?? (isLone ? dirname(asked.cwd) : asked.cwd);
  const paths = foldersUpFrom(start, last).map((folder) => join(folder, settingsFileName));
  return paths.find((path) => existsSync(path)) ?? join(asked.cwd, settingsFileName);
}

/** inquest.json nests the parts of a key. The editor's files write it whole, and a workspace's under `settings`. */
export function nodeAt(text: string, key: string): Node | undefined {
  const root = parseTree(text);
  const ways = [key.split('.'), [key], ['settings', key]];
  return root && ways.map((way) => findNodeAtLocation(root, way)).find(Boolean);
}
