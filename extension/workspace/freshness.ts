import { existsSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import * as vscode from 'vscode';
import { normaliseText } from '../../engine/workspace/decode';
import { IgnoreRules } from '../../engine/workspace/ignore-rules';
import { canonicalPath, isInside, portablePath } from '../../engine/workspace/paths';
import { readText, repositoryOf } from '../../engine/workspace/workspace';
import { languageNameOf } from '../capabilities';
import { looseBuffers, openFiles, pathOf } from './documents';
import { changesWithEachRun, filesReadBy } from './files-read';
import { isInput, type Reach } from './inputs';
import { editorSettingNames } from './settings-layers';

export interface Scope {
  /** What cited files, and the names that are given back, are relative to. */
  cwd: string;
  /** Default: `cwd`. */
  folders?: string[];
  /** The file that was asked about. Code in another language is then no input. */
  subject?: vscode.Uri;
}

const allReaches: Reach[] = ['cited', 'sources', 'project'];
/** After a large checkout, no Undo will bring a result back. */
const mostFollowed = 100;
const live = new Set<Freshness>();

/**
 * A test that Inquest adds does not put out of date the results that it came from. Call this before the edit, and
 * what it gives after. A result that an earlier edit of that file had put out of date stays so.
 */
export function beforeOwnEdit(path: string): () => void {
  const unharmed = [...live].filter((freshness) => !freshness.stalePaths.includes(path));
  return () => {
    const documents = vscode.workspace.textDocuments.filter(({ uri }) => pathOf(uri) === path);
    for (const document of documents)
      for (const freshness of unharmed) if (live.has(freshness)) freshness.takeAsRead(document);
  };
}

/**
 * Knows which inputs of a result no longer read as they did when its run began. Reports, verdicts and checked
 * assertions each have one. Undoing an edit makes a file current again.
 */
export class Freshness implements vscode.Disposable {
  private readonly began = Date.now();
  private ended = Number.POSITIVE_INFINITY;
  private readonly buffers = new Map(openFiles().map((document) => [pathOf(document.uri), snapshot(document)]));
  private readonly looseTexts = new Map([...looseBuffers()].map(([name, document]) => [name, document.getText()]));
  private readonly cited = new Set<string>();
  private readonly citedLoose = new Set<string>();
  /** Each with the reaches that take it in, since a report may widen its own. */
  private readonly changed = new Map<string, Reach[]>();
  private isFlooded = false;
  private readonly created = new Set<string>();
  /** Files that were written while code ran and that it did not read, such as logs. They are taken for its output. */
  private readonly outputs = new Set<string>();
  private readonly watchedFolders = new Set<string>();
  private readonly ignoreRules: Map<string, IgnoreRules>;
  private readonly language: string | undefined;
  private readonly filesRead: ReadonlySet<string>;
  private haveSettingsChanged = false;
  private readonly subscriptions: vscode.Disposable[] = [
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.notice(document.uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.notice(uri)),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => this.notice(uri)),
    vscode.workspace.onDidOpenTextDocument((document) => {
      const path = pathOf(document.uri);
      const isAsRead = document.uri.scheme === 'file' && !this.buffers.has(path) && writtenAt(path) <= this.began;
      if (isAsRead) this.buffers.set(path, snapshot(document));
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      const resource = this.scope.subject ?? vscode.Uri.file(this.scope.cwd);
      if (!editorSettingNames.some((name) => change.affectsConfiguration(name, resource))) return;
      this.haveSettingsChanged = true;
      this.onChange();
    }),
  ];

  constructor(
    private readonly scope: Scope,
    public reach: Reach,
    private readonly onChange: () => void,
  ) {
    const { cwd, folders = [cwd] } = scope;
    this.ignoreRules = new Map(folders.map((folder) => [folder, new IgnoreRules(folder)]));
    this.language = scope.subject && languageNameOf(scope.subject.path);
    this.filesRead = filesReadBy(this.language);
    this.listenTo('**/*');
    this.watchOutside(cwd);
    live.add(this);
  }

  /** The changed inputs, by absolute path. */
  get stalePaths(): string[] {
    return [...this.changed.keys()].filter((path) => this.counts(path));
  }

  /** All that has changed, in the user's words. */
  get stale(): string[] {
    const loose = looseBuffers();
    return [
      ...this.stalePaths.map((path) => portablePath(this.scope.cwd, path)),
      ...[...this.citedLoose].filter((name) => loose.get(name)?.getText() !== this.looseTexts.get(name)),
      ...(this.isFlooded ? ['many files'] : []),
      ...(this.isStaleBySettings ? ['the settings'] : []),
    ];
  }

  get isStaleBySettings(): boolean {
    return this.haveSettingsChanged && this.reach === 'project';
  }

  /** Data files that were unsaved. Not every way of opening a file can be shown the editor's text. */
  get unsavedData(): string[] {
    const unsaved = [...this.buffers].flatMap(([path, { isUnsaved }]) => (isUnsaved ? path : []));
    return this.reach === 'project' ? unsaved.filter((path) => isData(path) && this.restsOn(path)) : [];
  }

  /** A report names its files only as it arrives, and they may have changed by then. */
  cite(files: string[]): void {
    if (!live.has(this)) return;
    for (const file of new Set(files)) {
      const path = resolve(this.scope.cwd, file);
      if (this.looseTexts.has(file)) this.citedLoose.add(file);
      else if (!this.cited.has(path)) {
        this.cited.add(path);
        this.watchOutside(dirname(path));
        // A time in the future comes from another machine's clock, not from a write during the run.
        if (existsSync(path) && writtenAt(path) <= Date.now()) this.review(path);
      }
    }
  }

  /** No more of the user's code runs. */
  end(): void {
    this.ended = Date.now();
    // A file may have changed before it was known to be read, or to be the run's own output.
    const isFromRun = (path: string) => writtenAt(path) > this.began && writtenAt(path) <= this.ended;
    const { cwd } = this.scope;
    const [realCwd, repository] = [canonicalPath(cwd), canonicalPath(repositoryOf(cwd) ?? cwd)];
    // The editor knows a file by its folder's own spelling, links and all.
    const spelled = [...this.filesRead].map((path) =>
      isInside(path, realCwd) ? resolve(cwd, relative(realCwd, path)) : path,
    );
    const present = spelled.filter((path) => existsSync(path));
    for (const path of present) if (live.has(this) && isInside(path, repository)) this.watchOutside(dirname(path));
    const read = present.filter(isFromRun);
    const unsaved = openFiles().flatMap(({ uri, isDirty }) => (isDirty ? pathOf(uri) : []));
    for (const path of [...this.changed.keys(), ...read, ...unsaved]) this.review(path);
  }

  takeAsRead(document: vscode.TextDocument): void {
    this.buffers.set(pathOf(document.uri), snapshot(document));
    this.notice(document.uri);
  }

  dispose(): void {
    live.delete(this);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private listenTo(pattern: vscode.GlobPattern): void {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    watcher.onDidCreate((uri) => {
      if ((statOf(pathOf(uri))?.birthtimeMs ?? this.began) >= this.began) this.created.add(pathOf(uri));
      this.notice(uri);
    });
    // A folder is said to change with each file in it, and that file has its own event.
    watcher.onDidChange((uri) => statOf(pathOf(uri))?.isDirectory() || this.notice(uri));
    watcher.onDidDelete((uri) => this.notice(uri));
    this.subscriptions.push(watcher);
  }

  /** The editor watches only its workspace unasked. */
  private watchOutside(folder: string): void {
    if (this.watchedFolders.has(folder) || isInWorkspace(folder)) return;
    this.watchedFolders.add(folder);
    this.listenTo(new vscode.RelativePattern(vscode.Uri.file(folder), '*'));
  }

  private notice(uri: vscode.Uri): void {
    if (uri.scheme !== 'file' && this.citedLoose.size > 0) this.onChange();
    if (uri.scheme !== 'file') return;
    const path = pathOf(uri);
    const was = this.counts(path);
    this.review(path);
    // A save changes no text, but may be what a listener waits for.
    if (was || this.counts(path)) this.onChange();
  }

  private review(path: string): void {
    if (this.isFlooded) return;
    const reaches = allReaches.filter((reach) => this.restsOn(path, reach));
    if (reaches.length > 0 && this.hasChanged(path)) this.changed.set(path, reaches);
    else this.changed.delete(path);
    this.isFlooded = this.changed.size > mostFollowed && this.stalePaths.length > mostFollowed;
  }

  private counts(path: string): boolean {
    return this.changed.get(path)?.includes(this.reach) ?? false;
  }

  private hasChanged(path: string): boolean {
    const [before, time] = [this.buffers.get(path), writtenAt(path)];
    const document = openFiles().find(({ uri }) => pathOf(uri) === path);
    const isWritten = time > this.began;
    if (before) {
      const differs = (text: string | undefined) => text === undefined || normaliseText(text) !== before.text;
      if (document && differs(document.getText())) return true;
      if (before.isUnsaved && isWritten && isData(path)) return true;
      // The editor reloads a file some time after it was written, and keeps the text of one that was deleted.
      return !document?.isDirty && (isWritten || !document) && differs(readText(path));
    }
    if (document?.isDirty) return true;
    if (!isWritten || (this.created.has(path) && !existsSync(path))) return false;
    if (this.cited.has(path) || (!isData(path) && this.restsOn(path, 'sources'))) return true;
    if (time > this.ended) return !this.outputs.has(path);
    const isOutput = !this.isRead(path) || changesWithEachRun(path, time, this.began);
    if (isOutput) this.outputs.add(path);
    else this.outputs.delete(path);
    return !isOutput;
  }

  private isRead(path: string): boolean {
    return this.filesRead.has(path) || this.filesRead.has(canonicalPath(path));
  }

  private restsOn(path: string, reach = this.reach): boolean {
    if (this.cited.has(path)) return true;
    const { cwd } = this.scope;
    const folder = [...this.ignoreRules.keys()].find((each) => isInside(path, each));
    // The project of a lone file, like the repository around a folder, reaches further than the editor's folders.
    const isNearby = () => !isInWorkspace(path) && (!isInWorkspace(cwd) || isInside(path, repositoryOf(cwd) ?? cwd));
    if (!folder && !isNearby()) return false;
    const isFolder = statOf(path)?.isDirectory();
    const candidate = {
      file: (folder ? portablePath(folder, path) : basename(path)) + (isFolder ? '/' : ''),
      language: languageNameOf(path),
      isIgnored: this.ignoreRules.get(folder ?? '')?.ignores(path, isFolder) ?? false,
      isInEditor: this.buffers.has(path),
      isRead: this.isRead(path),
    };
    return isInput(candidate, reach, this.language);
  }
}

const isInWorkspace = (path: string) => vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path)) !== undefined;

/** The engine itself reads code and its own files, and so sees their unsaved text. */
const isData = (path: string) => !languageNameOf(path) && basename(path) !== 'inquest.json';

const snapshot = (document: vscode.TextDocument) => ({
  text: normaliseText(document.getText()),
  isUnsaved: document.isDirty,
});

function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** A rename keeps the time of a file's contents. A file that has gone has the time of its folder. */
function writtenAt(path: string): number {
  const stats = statOf(path);
  if (stats) return Math.floor(Math.max(stats.mtimeMs, stats.ctimeMs));
  return dirname(path) === path ? 0 : writtenAt(dirname(path));
}
