import { basename, resolve } from 'node:path';
import * as vscode from 'vscode';
import type { FunctionVerdict } from '../../engine/reports/check';
import type { ShownCheckReport } from '../../engine/reports/view-messages';
import { canonicalPath, portablePath } from '../../engine/workspace/paths';
import type { Services } from '../services';
import { shorten } from '../view/shorten';
import type { InlineNote, Task } from '../view/task';
import type { Outcome } from '../worker/engine-client';
import { folderOf, pathOf, warn } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { unwrittenFiles, workspaceRequest } from '../workspace/workspace-request';
import type { Checked, CheckOptions } from './checker';

type Options = Parameters<Task<ShownCheckReport>['run']>[0];

/** What a button of the report before asked for. It is done once, so Run Again only checks. */
interface Step {
  name: 'accept' | 'save-test';
  verdict: FunctionVerdict;
  of: Checked;
}

/** Shows the active file's verdict in the side view, checking it first unless that is known. */
export async function checkChanges(services: Services): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (!uri) return warn('Open the file that you changed, and run Check Changes there.');
  if (uri.scheme !== 'file') return warn('Inquest compares a file with its earlier version. Save this one first.');
  await services.presenter.show(new CheckTask(services, uri));
}

class CheckTask implements Task<ShownCheckReport> {
  readonly runsCode = true;
  readonly title: string;
  readonly cwd: string;
  private readonly file: string;
  private shown: (Checked & { document: vscode.TextDocument; refactoring: boolean }) | undefined;

  constructor(
    private readonly services: Services,
    private readonly uri: vscode.Uri,
    private step?: Step | { name: 'ask-model' },
  ) {
    this.title = basename(pathOf(uri));
    this.cwd = folderOf(uri);
    this.file = portablePath(this.cwd, pathOf(uri));
  }

  async run(given: Options): Promise<Outcome<ShownCheckReport>> {
    const { verdicts } = this.services;
    const { onReport, ...options } = given;
    const { step } = this;
    this.step = undefined;
    const document = await vscode.workspace.openTextDocument(this.uri);
    if (step?.name === 'accept') {
      const outcome = await this.accept(step, options);
      if (outcome.kind !== 'done') return outcome;
    }
    const model = step?.name === 'ask-model' ? await this.services.models.connect() : undefined;
    const skipsCache = this.shown !== undefined || model !== undefined;
    const outcome = await verdicts.checkNow(document, { ...options, model, skipsCache });
    if (outcome.kind !== 'done') return outcome;
    this.shown = { ...outcome.report, document, refactoring: verdicts.refactoring };
    const location = { file: this.file, startLine: 1, endLine: 1 };
    const report = { ...outcome.report.report, location, refactoring: verdicts.refactoring };
    if (step?.name !== 'save-test') return { kind: 'done', report };
    onReport?.(report);
    const saved = await this.saveTest(step.verdict, outcome.report, options);
    return saved.kind === 'done' ? { kind: 'done', report: { ...report, savedTest: saved.report } } : saved;
  }

  watch(setStale: (what: string | undefined) => void): vscode.Disposable {
    const { verdicts } = this.services;
    return verdicts.onDidMoveBaseline(async () => {
      if (!this.shown) return;
      const { document, text, against, report, refactoring } = this.shown;
      const now = await verdicts.checker.baselineOf(document, text);
      const holds = now.id === against.id && refactoring === verdicts.refactoring;
      if (this.shown.report === report) setStale(holds ? undefined : 'the baseline');
    });
  }

  marks({ functions }: ShownCheckReport): InlineNote[] {
    return functions.flatMap(({ witness, line, location, reason }) => {
      if (!witness || !line) return [];
      const inputs = witness.inputs.map(({ name, value }) => `${name} = ${value}`);
      const hover = [
        `Observed by Inquest: ${reason}.`,
        inputs.length > 0 ? `The ${witness.source} inputs:` : '',
        ...inputs,
      ];
      return { kind: 'observed', file: location.file, line, text: shorten(reason, 80), hover: hover.join('\n') };
    });
  }

  act: Task<ShownCheckReport>['act'] = async ({ name, index }, { functions, files, baseline }) => {
    const { presenter, baselineDocuments, models } = this.services;
    const verdict = functions[index];
    const textOf = (file?: string) => files.find((each) => each.file === file)?.baselineText;
    const text = textOf(verdict?.oldFile) ?? textOf(verdict?.location.file) ?? files[0]?.baselineText;
    if (name === 'diff' && text !== undefined) {
      const line = verdict?.line ?? verdict?.location.startLine ?? 1;
      const uri = verdict ? vscode.Uri.file(resolve(this.cwd, verdict.location.file)) : this.uri;
      await baselineDocuments.openDiff(uri, { text, label: baseline }, line);
    } else if (name === 'ask-model') {
      if (!models.current()) await vscode.commands.executeCommand('inquest.chooseModel');
      if (models.current()) await presenter.show(new CheckTask(this.services, this.uri, { name }));
    } else if ((name === 'accept' || name === 'save-test') && verdict && this.shown) {
      await presenter.show(new CheckTask(this.services, this.uri, { name, verdict, of: this.shown }));
    }
  };

  private async accept({ verdict, of }: Step, options: CheckOptions) {
    const { engine, verdicts } = this.services;
    const workspace = await workspaceRequest(this.cwd, this.uri);
    const own = pathOf(this.uri);
    const request = {
      ...workspace,
      unsaved: { ...workspace.unsaved, [own]: of.text },
      file: verdict.location.file,
      function: verdict.name,
      baseline: of.against.baseline,
    };
    const outcome = await engine.run('acceptChange', request, options);
    if (outcome.kind !== 'done') return outcome;
    const accepted = { ...verdicts.store.state.accepted };
    for (const [canonical, text] of Object.entries(outcome.report)) {
      // The editor knows a file by the folder's own spelling, links and all.
      const path =
        canonical === canonicalPath(own) ? own : resolve(this.cwd, portablePath(canonicalPath(this.cwd), canonical));
      accepted[path] = { base: path === own ? of.against.base : await verdicts.checker.baseOf(path, this.cwd), text };
    }
    await verdicts.changeBaseline({ accepted });
    return outcome;
  }

  private async saveTest(
    { name, location, witness }: FunctionVerdict,
    { against: { baseline }, report: { seed } }: Checked,
    options: CheckOptions,
  ): Promise<Outcome<ShownCheckReport['savedTest']>> {
    const { engine, sandbox } = this.services;
    options.onProgress?.('Running the test on both versions');
    const edits = new OfferedEdits(this.cwd);
    const workspace = await workspaceRequest(this.cwd, this.uri);
    const request = {
      ...workspace,
      unsaved: { ...unwrittenFiles(), ...workspace.unsaved },
      file: location.file,
      function: name,
      baseline,
      seed,
      inputs: witness?.isGiven && witness.call ? [witness.call] : undefined,
    };
    const outcome = await engine.run('witnessTest', request, {
      ...options,
      allowWithoutSandbox: () => sandbox.allow(),
    });
    if (outcome.kind !== 'done') return outcome;
    const test = outcome.report;
    if (test.outcome === 'declined') return { kind: 'done', report: { ...test, function: name } };
    const { edit, createsFile } = test;
    const added = await edits.apply(edit, createsFile);
    const result = added
      ? { outcome: 'added' as const, file: edit.location.file }
      : { outcome: 'declined' as const, reason: `The edit to ${edit.location.file} could not be made.` };
    return { kind: 'done', report: { ...result, function: name } };
  }
}
