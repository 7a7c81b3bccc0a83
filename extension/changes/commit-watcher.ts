import * as vscode from 'vscode';
import { gitFolderOf } from './repository';

const settleMilliseconds = 300;

/** Calls back when HEAD or a ref may have moved in any repository that it was shown. */
export class CommitWatcher implements vscode.Disposable {
  private readonly seen = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  // A repository may also be made, or a branch moved, by a program whose writes are not watched.
  private readonly subscriptions = [vscode.window.onDidChangeWindowState(({ focused }) => focused && this.notice())];

  constructor(private readonly onMove: () => void) {}

  async watch(folder: string): Promise<void> {
    if (this.seen.has(folder)) return;
    const gitFolder = await gitFolderOf(folder);
    if (!gitFolder) return;
    this.seen.add(folder);
    if (this.seen.has(gitFolder)) return;
    this.seen.add(gitFolder);
    const uri = vscode.Uri.file(gitFolder);
    for (const base of [uri, vscode.Uri.joinPath(uri, 'logs'), vscode.Uri.joinPath(uri, 'refs', 'heads')]) {
      const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(base, '*'));
      for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) event(() => this.notice());
      this.subscriptions.push(watcher);
    }
    // A commit may have come while the watchers were being set up.
    this.notice();
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private notice(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onMove, settleMilliseconds);
  }
}
