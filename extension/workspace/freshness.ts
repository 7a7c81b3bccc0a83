import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { looseBuffers, openFiles, pathOf } from './documents';

interface Watched {
  file: string;
  /** When the file was last written before the run began. Absent if it was written during the run. */
  modified: number | undefined;
}

/** Knows which files no longer read as they did when a run began. Undoing a change makes a file current again. */
export class Freshness implements vscode.Disposable {
  staleFiles: string[] = [];
  private readonly began = Date.now();
  private readonly buffers = new Map(openFiles().map((document) => [pathOf(document.uri), snapshot(document)]));
  private readonly looseTexts = new Map([...looseBuffers()].map(([name, document]) => [name, document.getText()]));
  private readonly watchedLoose = new Set<string>();
  private readonly watched = new Map<string, Watched>();
  private readonly folders = new Set<string>();
  private disposed = false;
  private readonly subscriptions: vscode.Disposable[] = [
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.notice(document.uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.notice(uri)),
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (document.uri.scheme !== 'file') return;
      const path = pathOf(document.uri);
      if (!this.buffers.has(path) && !this.writtenSince(path)) this.buffers.set(path, snapshot(document));
    }),
  ];

  constructor(
    private readonly cwd: string,
    private readonly onChange: () => void,
  ) {}

  /** A report names its files only as it arrives, and they may have changed by then. */
  watch(files: string[]): void {
    if (this.disposed) return;
    for (const file of new Set(files)) {
      if (this.looseTexts.has(file)) this.watchedLoose.add(file);
      const path = resolve(this.cwd, file);
      if (this.watchedLoose.has(file) || this.watched.has(path)) continue;
      this.watched.set(path, { file, modified: this.writtenSince(path) ? undefined : modified(path) });
      this.watchFolder(dirname(path));
    }
    this.staleFiles = this.findStale();
  }

  dispose(): void {
    this.disposed = true;
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private watchFolder(folder: string): void {
    if (this.folders.has(folder)) return;
    this.folders.add(folder);
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(vscode.Uri.file(folder), '*'));
    for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
      event((uri) => this.notice(uri));
    }
    this.subscriptions.push(watcher);
  }

  private notice(uri: vscode.Uri): void {
    if (uri.scheme === 'file' ? !this.watched.has(pathOf(uri)) : this.watchedLoose.size === 0) return;
    const stale = this.findStale();
    if (stale.join('\n') === this.staleFiles.join('\n')) return;
    this.staleFiles = stale;
    this.onChange();
  }

  private findStale(): string[] {
    const open = new Map(openFiles().map((document) => [pathOf(document.uri), document]));
    const loose = looseBuffers();
    return [
      ...[...this.watched].filter(([path]) => this.changed(path, open.get(path))).map(([, { file }]) => file),
      ...[...this.watchedLoose].filter((name) => loose.get(name)?.getText() !== this.looseTexts.get(name)),
    ];
  }

  private changed(path: string, document: vscode.TextDocument | undefined): boolean {
    if (modified(path) === undefined) return true;
    const before = this.buffers.get(path);
    if (document && before) return document.getText() !== before.text;
    return Boolean(document?.isDirty || before?.unsaved) || this.writtenSince(path);
  }

  private writtenSince(path: string): boolean {
    const time = modified(path);
    const watched = this.watched.get(path);
    if (watched) return time !== watched.modified;
    // A time in the future comes from another machine's clock, not from a write during the run.
    return time !== undefined && time > this.began && time <= Date.now();
  }
}

const snapshot = (document: vscode.TextDocument) => ({ text: document.getText(), unsaved: document.isDirty });

function modified(path: string): number | undefined {
  try {
    return Math.floor(statSync(path).mtimeMs);
  } catch {
    return undefined;
  }
}
