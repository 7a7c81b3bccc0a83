import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { IgnoreRules } from '../../engine/workspace/ignore-rules';
import { openFiles, pathOf } from '../workspace/documents';

const settleMilliseconds = 300;

/** Calls back when a source file that is not open has been written or removed, as a coding assistant or git may do. */
export function watchClosedFiles(onChange: () => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher('**/*.{py,ts,tsx,mts,cts,js,jsx,mjs,cjs}');
  let timer: NodeJS.Timeout | undefined;
  const notice = (uri: vscode.Uri) => {
    const [path, folder] = [pathOf(uri), vscode.workspace.getWorkspaceFolder(uri)];
    if (/[\\/]node_modules[\\/]/.test(path) || openFiles().some((document) => pathOf(document.uri) === path)) return;
    // A compiler that watches writes its output after every save.
    if (new IgnoreRules(folder ? pathOf(folder.uri) : dirname(path)).ignores(path)) return;
    clearTimeout(timer);
    timer = setTimeout(onChange, settleMilliseconds);
  };
  for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) event(notice);
  return vscode.Disposable.from(watcher, { dispose: () => clearTimeout(timer) });
}
