import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { getsVerdict } from '../capabilities';
import type { Outcome } from '../worker/engine-client';
import { folderOf, openFiles, pathOf, savedText } from '../workspace/documents';
import type { SandboxConsent } from '../workspace/sandbox-consent';
import type { BaselineStore } from './baseline-store';
import type { FileBaseline } from './baselines';
import type { Checked, Checker, CheckOptions } from './checker';
import { watchClosedFiles } from './closed-files';
import { CommitWatcher } from './commit-watcher';
import { pauseMilliseconds } from './save-history';
import type { Standing } from './status-wording';

const runtimeSettings = ['inquest.python', 'python', 'inquest.node', 'vitest.nodeExecutable', 'inquest.java'];

interface Entry {
  standing: Standing;
  against?: FileBaseline;
  /** Something other than its text has changed. It is checked again when it is next in sight. */
  due?: boolean;
  timer?: NodeJS.Timeout;
  running?: { controller: AbortController; outcome: Promise<Outcome<Checked>> };
}

/** Decides when open files are checked, and holds each one's verdict only for as long as that is current. */
export class Verdicts implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.TextDocument>();
  readonly onDidChange = this.changes.event;
  private readonly baselineMoves = new vscode.EventEmitter<void>();
  /** Some baseline may have moved, by a choice or a commit. */
  readonly onDidMoveBaseline = this.baselineMoves.event;
  private readonly entries = new Map<vscode.TextDocument, Entry>();
  private readonly autoSaved = new WeakSet<vscode.TextDocument>();
  private readonly commits = new CommitWatcher(() => void this.followCommits());
  private readonly subscriptions = vscode.Disposable.from(
    watchClosedFiles(() => this.doubtOthers()),
    this.changes,
    this.baselineMoves,
    this.commits,
    vscode.workspace.onDidOpenTextDocument((document) => this.opened(document)),
    vscode.workspace.onDidCloseTextDocument((document) => this.closed(document)),
    // A file that another program writes is reloaded with no save, and an undo may return to the saved text.
    vscode.workspace.onDidChangeTextDocument((event) => event.contentChanges.length > 0 && this.edited(event.document)),
    vscode.workspace.onWillSaveTextDocument(({ document, reason }) => {
      if (reason === vscode.TextDocumentSaveReason.AfterDelay) this.autoSaved.add(document);
    }),
    vscode.workspace.onDidSaveTextDocument((document) => this.edited(document)),
    vscode.window.onDidChangeVisibleTextEditors(() => this.checkWhatIsDue()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (runtimeSettings.some((section) => change.affectsConfiguration(section))) this.doubtOthers();
    }),
  );

  constructor(
    readonly checker: Checker,
    readonly store: BaselineStore,
    private readonly sandbox: SandboxConsent,
  ) {
    for (const document of openFiles()) this.opened(document);
    void vscode.commands.executeCommand('setContext', 'inquest.refactoring', this.refactoring);
  }

  get refactoring(): boolean {
    return this.store.state.refactoring !== undefined;
  }

  standingOf(document: vscode.TextDocument): Standing {
    return this.entries.get(document)?.standing ?? { kind: 'unchecked' };
  }

  /** For a check that the user asked for. It joins one that is under way, whose text is the same. */
  async checkNow(document: vscode.TextDocument, options: CheckOptions): Promise<Outcome<Checked>> {
    const running = this.entries.get(document)?.running;
    if (running && !options.model) {
      options.signal?.addEventListener('abort', () => running.controller.abort());
      const outcome = await running.outcome;
      if (this.standingOf(document).kind !== 'needs-consent') return outcome;
    }
    return this.start(document, options, true);
  }

  async changeBaseline(change: Parameters<BaselineStore['update']>[0]): Promise<void> {
    const stored = this.store.update(change);
    void vscode.commands.executeCommand('setContext', 'inquest.refactoring', this.refactoring);
    for (const document of openFiles().filter(getsVerdict))
      this.set(document, { standing: { kind: 'unchecked' }, due: true });
    this.baselineMoves.fire();
    this.checkWhatIsDue();
    await stored;
  }

  dispose(): void {
    for (const document of [...this.entries.keys()]) this.set(document, undefined);
    this.subscriptions.dispose();
  }

  private opened(document: vscode.TextDocument): void {
    if (!getsVerdict(document)) return;
    const saved = savedText(document);
    if (saved !== undefined) this.checker.saves.saved(pathOf(document.uri), saved);
    this.set(document, { standing: { kind: 'unchecked' }, due: this.refactoring });
    this.checkWhatIsDue();
  }

  private closed(document: vscode.TextDocument): void {
    if (!this.entries.has(document)) return;
    this.checker.saves.forget(pathOf(document.uri));
    this.set(document, undefined);
  }

  private edited(document: vscode.TextDocument): void {
    if (!getsVerdict(document)) return;
    const pause = this.autoSaved.delete(document) ? pauseMilliseconds.afterAutoSave : pauseMilliseconds.afterSave;
    const timer = setTimeout(() => {
      if (document.isDirty) return;
      if (checksUnasked(document)) this.checkUnasked(document);
      else this.checker.saves.saved(pathOf(document.uri), document.getText());
      this.doubtOthers(document);
    }, pause);
    this.set(document, { standing: { kind: 'unchecked' }, timer });
    // A check that is under way may have read this file before it was written.
    if (!document.isDirty) for (const entry of this.entries.values()) if (entry.running) entry.due = true;
  }

  /** A verdict also rests on what its file imports, and on the interpreter. */
  private doubtOthers(document?: vscode.TextDocument): void {
    this.checker.cache.keepOnly(document && pathOf(document.uri));
    for (const [other, entry] of this.entries)
      if (other !== document && entry.standing.kind === 'done') entry.due = true;
    this.checkWhatIsDue();
  }

  private checkWhatIsDue(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (!this.entries.get(document)?.due) continue;
      if (checksUnasked(document) && !document.isDirty) this.checkUnasked(document);
      else this.set(document, { standing: { kind: 'unchecked' } });
    }
  }

  private async followCommits(): Promise<void> {
    for (const [document, entry] of [...this.entries]) {
      await entry.running?.outcome;
      const { against } = this.entries.get(document) ?? {};
      if (!against || (await this.checker.baselineOf(document)).id === against.id) continue;
      if (this.entries.get(document)?.against === against)
        this.set(document, { standing: { kind: 'unchecked' }, due: true });
    }
    this.baselineMoves.fire();
    this.checkWhatIsDue();
  }

  private checkUnasked(document: vscode.TextDocument): void {
    const deadlineSeconds = vscode.workspace.getConfiguration('inquest').get('deadlineSeconds', 1800);
    void this.start(document, { deadlineSeconds }, false);
  }

  private checkAgain(document: vscode.TextDocument): void {
    this.checker.cache.keepOnly(undefined);
    if (checksUnasked(document) && !document.isDirty) this.checkUnasked(document);
    else this.set(document, { standing: { kind: 'unchecked' } });
  }

  private start(document: vscode.TextDocument, options: CheckOptions, mayAsk: boolean): Promise<Outcome<Checked>> {
    const controller = new AbortController();
    options.signal?.addEventListener('abort', () => controller.abort());
    const allowWithoutSandbox = async () => (mayAsk ? this.sandbox.allow() : (this.sandbox.answer ?? false));
    const outcome = this.checker
      .check(document, { ...options, signal: controller.signal, allowWithoutSandbox, isAutomatic: !mayAsk })
      .catch((error): Outcome<Checked> => {
        return { kind: 'stopped', problem: { code: 'editor-error', cause: String(error), cure: 'Check it again.' } };
      })
      .then((outcome) => {
        const result: Outcome<Checked> = controller.signal.aborted ? { kind: 'cancelled' } : outcome;
        const entry = this.entries.get(document);
        if (entry?.running?.controller !== controller) return result;
        if (entry.due && result.kind === 'done') this.checkAgain(document);
        else this.set(document, this.entryAfter(result));
        return result;
      });
    this.set(document, { standing: { kind: 'checking' }, running: { controller, outcome } });
    // They differ for a file in a submodule, whose baseline moves with the repository around it.
    for (const folder of [dirname(pathOf(document.uri)), folderOf(document.uri)]) void this.commits.watch(folder);
    return outcome;
  }

  private entryAfter(outcome: Outcome<Checked>): Entry {
    if (outcome.kind === 'cancelled') return { standing: { kind: 'unchecked' } };
    if (outcome.kind === 'stopped') return { standing: outcome };
    const { report, against } = outcome.report;
    const undecided = report.problem?.code === 'no-sandbox' && this.sandbox.answer === undefined;
    return { standing: undecided ? { kind: 'needs-consent' } : { kind: 'done', report }, against };
  }

  /** Whatever was waiting or running for the document is ended. */
  private set(document: vscode.TextDocument, entry: Entry | undefined): void {
    const earlier = this.entries.get(document);
    if (entry) this.entries.set(document, entry);
    else this.entries.delete(document);
    clearTimeout(earlier?.timer);
    earlier?.running?.controller.abort();
    this.changes.fire(document);
  }
}

const checksUnasked = ({ uri }: vscode.TextDocument) =>
  vscode.workspace.isTrusted && vscode.workspace.getConfiguration('inquest', uri).get('checkOnSave', true);
