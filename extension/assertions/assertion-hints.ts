import * as vscode from 'vscode';
import type { AssertionHints } from '../../engine/reports/shown-oracles';
import { portablePath } from '../../engine/workspace/paths';
import type { EngineClient } from '../worker/engine-client';
import { folderOf, pathOf } from '../workspace/documents';
import { unsavedTexts } from '../workspace/workspace-request';

/** Longer texts are bundles or data, which nobody documents by hand. */
const mostCharacters = 1_000_000;
const deadlineSeconds = 300;

/** What there is to suggest in open documents. It runs none of their code and is given no model. */
export class Hints implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  /** Something other than a document's own text has changed what is suggested. */
  readonly onDidChange = this.changes.event;
  private known = new WeakMap<vscode.TextDocument, Promise<AssertionHints | undefined>>();
  private queue: Promise<unknown> = Promise.resolve();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly engine: EngineClient,
    private readonly log: (line: string) => void,
  ) {
    const stored = vscode.workspace.createFileSystemWatcher('**/{.inquest/dismissed-assertions.json,inquest.json}');
    this.subscriptions = vscode.Disposable.from(
      this.changes,
      stored,
      ...[stored.onDidChange, stored.onDidCreate, stored.onDidDelete].map((event) => event(() => this.refresh())),
      // Documentation is also inherited from other files, and called from them.
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === 'file' && this.forget()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.forget()),
      vscode.workspace.onDidSaveTextDocument(() => this.refresh()),
    );
  }

  /** Undefined if the text changed before its turn came, or could not be read. */
  of(document: vscode.TextDocument): Promise<AssertionHints | undefined> {
    const known = this.known.get(document);
    if (known) return known;
    const { version } = document;
    // One at a time, so that typing cannot pile up work for the engine.
    const hints = this.queue.then(() => (document.version === version ? this.read(document) : undefined));
    this.queue = hints.catch(() => {});
    this.known.set(document, hints);
    return hints;
  }

  refresh(): void {
    this.forget();
    this.changes.fire();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private forget(): void {
    this.known = new WeakMap();
  }

  private async read(document: vscode.TextDocument): Promise<AssertionHints | undefined> {
    const text = document.getText();
    if (document.isClosed || text.length > mostCharacters) return undefined;
    const [path, cwd] = [pathOf(document.uri), folderOf(document.uri)];
    const request = { cwd, unsaved: { ...unsavedTexts(), [path]: text }, file: portablePath(cwd, path) };
    // It is never cancelled: an engine that is too busy to confirm that would be ended, with the user's own request.
    const outcome = await this.engine.run('assertionHints', request, { deadlineSeconds });
    if (outcome.kind === 'stopped') this.log(`No assertions for ${request.file}: ${outcome.problem.cause}`);
    return outcome.kind === 'done' ? outcome.report : undefined;
  }
}
