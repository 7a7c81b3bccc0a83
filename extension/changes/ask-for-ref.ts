import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { folderOf, pathOf, rootPaths, withoutLinks } from '../workspace/documents';
import { revisionOf } from './repository';

/** A ref of that file's repository or, with no file, of any folder's. */
export async function askForRef(title: string, value: string, file?: vscode.Uri): Promise<string | undefined> {
  const folders = file?.scheme === 'file' ? [dirname(pathOf(file))] : rootPaths();
  const cwd = file?.scheme === 'file' ? folderOf(file) : undefined;
  const ref = await vscode.window.showInputBox({
    title,
    prompt: 'A branch, tag or commit, such as main or HEAD~2.',
    value,
    async validateInput(text) {
      const found = await Promise.allSettled(folders.map((folder) => revisionOf(folder, text.trim(), cwd)));
      if (found.some((each) => each.status === 'fulfilled' && each.value)) return undefined;
      const failure = found.find((each) => each.status === 'rejected');
      return failure ? withoutLinks(String(failure.reason.message)) : 'Git knows no commit by that name here.';
    },
  });
  return ref?.trim();
}
