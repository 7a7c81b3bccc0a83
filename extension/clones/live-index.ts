import { extname } from 'node:path';
import * as vscode from 'vscode';
import type { ClonesReport } from '../../engine/reports/clones';
import type { EngineClient } from '../worker/engine-client';
import { folderOf, pathOf } from '../workspace/documents';
import { unsavedTexts } from '../workspace/workspace-request';
import { Anchors } from './anchors';
import { isSource } from './places';

export interface Indexed {
  cwd: string;
  report: ClonesReport;
  anchors: Anchors;
}

interface Folder {
  latest?: Indexed;
  changed: Set<string>;
  isBusy: boolean;
  timer?: NodeJS.Timeout;
}

/** A checkout writes many files, each with an event of its own. */
const quietMilliseconds = 300;
const deadlineSeconds = 1800;
const mattering = /\.(pyi?|pyw|[cm]?[jt]sx?|java)$|(\.gitignore|inquest\.json|\.inquest\/[\w-]+\.json)$/i;
const unscanned = /[\\/](node_modules|\.git|__pycache__)([\\/]|$)/;

/** Keeps the clones of each workspace folder up to date, from the first time that one of its sources is shown. */
export class LiveIndex implements vscode.Disposable {
  private readonly folders = new Map<string, Folder>();
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChange = this.changes.event;
  private readonly subscriptions: vscode.Disposable;

  /** `engine` is a process of its own, so that a long scan never holds up a verdict. */
  constructor(
    readonly engine: EngineClient,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const watcher = vscode.workspace.createFileSystemWatcher('**/*');
    // A folder that is moved or deleted gets one event, with its own name.
    const noticeEntry = (uri: vscode.Uri) => (mattering.test(uri.path) || !extname(uri.path)) && this.notice(uri);
    this.subscriptions = vscode.Disposable.from(
      watcher,
      watcher.onDidChange((uri) => mattering.test(uri.path) && this.notice(uri)),
      watcher.onDidCreate(noticeEntry),
      watcher.onDidDelete(noticeEntry),
      vscode.workspace.onDidSaveTextDocument((document) => isSource(document) && this.notice(document.uri, 0)),
      vscode.window.onDidChangeVisibleTextEditors(() => this.review()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.review()),
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('inquest') && this.review()),
      this.changes,
    );
    this.review();
  }

  get all(): Indexed[] {
    return [...this.folders.values()].flatMap(({ latest }) => latest ?? []);
  }

  /** For a change that no watcher may see, such as a dismissal stored above the folder. */
  refresh(cwd: string): void {
    this.schedule(cwd, 0);
  }

  dispose(): void {
    this.subscriptions.dispose();
    for (const cwd of this.folders.keys()) this.forget(cwd);
  }

  private review(): void {
    const isWanted = (uri: vscode.Uri) =>
      vscode.workspace.getWorkspaceFolder(uri) &&
      vscode.workspace.getConfiguration('inquest.clones', uri).get('mark', true);
    for (const cwd of this.folders.keys()) {
      if (isWanted(vscode.Uri.file(cwd))) continue;
      this.forget(cwd);
      this.changes.fire();
    }
    for (const { document } of vscode.window.visibleTextEditors) {
      if (!isSource(document) || !isWanted(document.uri) || this.folders.has(folderOf(document.uri))) continue;
      const cwd = folderOf(document.uri);
      this.folders.set(cwd, { changed: new Set(), isBusy: false });
      this.schedule(cwd, quietMilliseconds);
    }
  }

  private forget(cwd: string): void {
    clearTimeout(this.folders.get(cwd)?.timer);
    this.folders.delete(cwd);
  }

  private notice(uri: vscode.Uri, delay = quietMilliseconds): void {
    if (uri.scheme !== 'file' || unscanned.test(pathOf(uri).slice(folderOf(uri).length))) return;
    this.folders.get(folderOf(uri))?.changed.add(pathOf(uri));
    this.schedule(folderOf(uri), delay);
  }

  private schedule(cwd: string, delay: number): void {
    const folder = this.folders.get(cwd);
    if (!folder) return;
    clearTimeout(folder.timer);
    folder.timer = setTimeout(() => {
      if (folder.isBusy) this.schedule(cwd, quietMilliseconds);
      else this.update(cwd, folder).catch((error: unknown) => this.log.warn(`Clones were not indexed: ${error}`));
    }, delay);
  }

  private async update(cwd: string, folder: Folder): Promise<void> {
    folder.isBusy = true;
    try {
      const request = { cwd, unsaved: unsavedTexts(), isTrusted: vscode.workspace.isTrusted };
      const anchors = new Anchors(cwd);
      const unsaved = Object.keys(request.unsaved).filter((path) => folderOf(vscode.Uri.file(path)) === cwd);
      const changed = folder.latest && [...new Set([...folder.changed, ...unsaved])];
      // Unsaved text may be thrown away, with no event on disk.
      folder.changed = new Set(unsaved);
      const outcome = await this.engine.run('clones', { ...request, changed }, { deadlineSeconds });
      if (outcome.kind === 'cancelled') return;
      const problem = outcome.kind === 'done' ? outcome.report.problem : outcome.problem;
      if (problem) this.log.warn(`Clones were not indexed in ${cwd}. ${problem.cause} ${problem.cure}`);
      folder.latest = outcome.kind === 'done' && !problem ? { cwd, report: outcome.report, anchors } : undefined;
      this.changes.fire();
    } finally {
      folder.isBusy = false;
    }
  }
}
