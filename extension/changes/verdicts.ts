import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { normaliseText } from '../../engine/workspace/decode';
import { getsVerdict, languageNameOf } from '../capabilities';
import type { Outcome } from '../worker/engine-client';
import { folderOf, openFiles, pathOf, savedText } from '../workspace/documents';
import { Freshness } from '../workspace/freshness';
import type { SandboxConsent } from '../workspace/sandbox-consent';
import type { BaselineStore } from './baseline-store';
import type { Checked, Checker, CheckOptions } from './checker';
import { CommitWatcher } from './commit-watcher';
import { pauseMilliseconds } from './save-history';
import type { Standing } from './status-wording';

/** A checkout writes many files, each with an event of its own. */
const settleMilliseconds = 300;

interface Entry {
  standing: Standing;
  checked?: Checked;
  /** Of all that its check could read. */
  freshness?: Freshness;
  /** It is checked when it is next in sight: in any case, or if it differs from its baseline. */
  due?: 'now' | 'if-edited';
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
  private settling: NodeJS.Timeout | undefined;
  private readonly subscriptions = vscode.Disposable.from(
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
  );

  constructor(
    readonly checker: Checker,
    readonly store: BaselineStore,
    private readonly sandbox: SandboxConsent,
  ) {
    for (const document of openFiles()) this.opened(document);
    this.setContext();
  }

  get refactoring(): boolean {
    return this.store.state.refactoring !== undefined;
  }

  standingOf(document: vscode.TextDocument): Standing {
    const entry = this.entries.get(document);
    return !entry || (isStale(entry) && !entry.running) ? { kind: 'unchecked' } : entry.standing;
  }

  /** The document's verdict, if it has one that is current. */
  checkedOf(document: vscode.TextDocument): Checked | undefined {
    return this.standingOf(document).kind === 'done' ? this.entries.get(document)?.checked : undefined;
  }

  /** For a check that the user asked for. It joins one that is under way, unless it has more to try. */
  async checkNow(document: vscode.TextDocument, options: CheckOptions): Promise<Outcome<Checked>> {
    const entry = this.entries.get(document);
    if (entry?.running && !isStale(entry) && !options.model && !options.inputs) {
      const { controller, outcome } = entry.running;
      options.signal?.addEventListener('abort', () => controller.abort());
      const joined = await outcome;
      if (this.standingOf(document).kind !== 'needs-consent') return joined;
    }
    return this.start(document, options, true);
  }

  async changeBaseline(change: Parameters<BaselineStore['update']>[0]): Promise<void> {
    const stored = this.store.update(change);
    this.setContext();
    for (const document of openFiles().filter(getsVerdict))
      this.set(document, { standing: { kind: 'unchecked' }, due: 'now' });
    this.baselineMoves.fire();
    this.checkWhatIsDue();
    await stored;
  }

  dispose(): void {
    clearTimeout(this.settling);
    for (const document of [...this.entries.keys()]) this.set(document, undefined);
    this.subscriptions.dispose();
  }

  private setContext(): void {
    void vscode.commands.executeCommand('setContext', 'inquest.refactoring', this.refactoring);
    void vscode.commands.executeCommand('setContext', 'inquest.refactored', this.store.state.finished !== undefined);
  }

  private opened(document: vscode.TextDocument): void {
    if (!getsVerdict(document)) return;
    const saved = savedText(document);
    if (saved !== undefined) this.checker.saves.saved(pathOf(document.uri), saved);
    this.set(document, { standing: { kind: 'unchecked' }, due: this.refactoring ? 'now' : 'if-edited' });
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
    }, pause);
    this.set(document, { standing: { kind: 'unchecked' }, timer });
  }

  /** Typing starts no check. Nor does a data file that some program writes, which might be a log that never rests. */
  private inputsChanged(document: vscode.TextDocument, freshness: Freshness): void {
    this.changes.fire(document);
    const open = new Map(openFiles().map((each) => [pathOf(each.uri), each]));
    const isSaved = (path: string) => (open.has(path) ? !open.get(path)?.isDirty : languageNameOf(path) !== undefined);
    if (!freshness.isStaleBySettings && !freshness.stalePaths.some(isSaved)) return;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.checkWhatIsDue(), settleMilliseconds);
  }

  private checkWhatIsDue(): void {
    const visible = new Set(vscode.window.visibleTextEditors.map(({ document }) => document));
    for (const [document, entry] of [...this.entries]) {
      // A warning must not lapse for being out of sight.
      const warns = this.refactoring && entry.checked?.report.verdict === 'changed';
      if (!(visible.has(document) || warns) || !checksUnasked(document) || document.isDirty) continue;
      // A check that is under way may be the user's own. It is made again once it has ended.
      if (entry.due === 'now' || (isStale(entry) && !entry.running)) this.checkUnasked(document);
      else if (entry.due) void this.checkIfEdited(document, entry);
    }
  }

  /** So a verdict is there again after a reload. */
  private async checkIfEdited(document: vscode.TextDocument, entry: Entry): Promise<void> {
    entry.due = undefined;
    const earlier = await (await this.checker.baselineOf(document)).read();
    const isEdited = earlier !== undefined && normaliseText(earlier) !== normaliseText(document.getText());
    if (isEdited && this.entries.get(document) === entry) this.checkUnasked(document);
  }

  private async followCommits(): Promise<void> {
    for (const [document, entry] of [...this.entries]) {
      await entry.running?.outcome;
      const { checked } = this.entries.get(document) ?? {};
      if (!checked || (await this.checker.baselineOf(document)).id === checked.against.id) continue;
      if (this.entries.get(document)?.checked === checked)
        this.set(document, { standing: { kind: 'unchecked' }, due: 'now' });
    }
    this.baselineMoves.fire();
    this.checkWhatIsDue();
  }

  private checkUnasked(document: vscode.TextDocument): void {
    const deadlineSeconds = vscode.workspace.getConfiguration('inquest').get('deadlineSeconds', 1800);
    void this.start(document, { deadlineSeconds }, false);
  }

  private start(document: vscode.TextDocument, options: CheckOptions, mayAsk: boolean): Promise<Outcome<Checked>> {
    const controller = new AbortController();
    options.signal?.addEventListener('abort', () => controller.abort());
    const scope = { cwd: folderOf(document.uri), subject: document.uri };
    const freshness: Freshness = new Freshness(scope, 'project', () => this.inputsChanged(document, freshness));
    const allowWithoutSandbox = async () => (mayAsk ? this.sandbox.allow() : (this.sandbox.answer ?? false));
    const outcome = this.checker
      .check(document, { ...options, signal: controller.signal, allowWithoutSandbox, isAutomatic: !mayAsk })
      .catch((error): Outcome<Checked> => {
        return { kind: 'stopped', problem: { code: 'editor-error', cause: String(error), cure: 'Check it again.' } };
      })
      .then((outcome) => {
        const result: Outcome<Checked> = controller.signal.aborted ? { kind: 'cancelled' } : outcome;
        if (this.entries.get(document)?.running?.controller !== controller) return result;
        freshness.end();
        this.set(document, { ...this.entryAfter(document, result), freshness });
        if (freshness.stale.length > 0) this.inputsChanged(document, freshness);
        return result;
      });
    this.set(document, { standing: { kind: 'checking' }, freshness, running: { controller, outcome } });
    // They differ for a file in a submodule, whose baseline moves with the repository around it.
    for (const folder of [dirname(pathOf(document.uri)), folderOf(document.uri)]) void this.commits.watch(folder);
    return outcome;
  }

  private entryAfter({ uri }: vscode.TextDocument, outcome: Outcome<Checked>): Entry {
    if (outcome.kind === 'cancelled') return { standing: { kind: 'unchecked' } };
    if (outcome.kind === 'stopped') return { standing: outcome };
    const { report, against } = outcome.report;
    const undecided = report.problem?.code === 'no-sandbox' && this.sandbox.answer === undefined;
    const hasAccepted = against.accepted?.[pathOf(uri)] !== undefined;
    const standing: Standing = undecided ? { kind: 'needs-consent' } : { kind: 'done', report, hasAccepted };
    return { standing, checked: outcome.report };
  }

  /** Whatever was waiting or running for the document is ended. */
  private set(document: vscode.TextDocument, entry: Entry | undefined): void {
    const earlier = this.entries.get(document);
    if (entry) this.entries.set(document, entry);
    else this.entries.delete(document);
    clearTimeout(earlier?.timer);
    earlier?.running?.controller.abort();
    if (earlier?.freshness !== entry?.freshness) earlier?.freshness?.dispose();
    this.changes.fire(document);
  }
}

const isStale = ({ freshness }: Entry) => (freshness?.stale.length ?? 0) > 0;

const checksUnasked = ({ uri }: vscode.TextDocument) =>
  vscode.workspace.isTrusted && vscode.workspace.getConfiguration('inquest', uri).get('checkOnSave', true);
