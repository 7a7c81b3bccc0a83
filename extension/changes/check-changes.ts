import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ReportAction, ShownCheckReport } from '../../engine/reports/view-messages';
import { isInside, portablePath } from '../../engine/workspace/paths';
import type { Services } from '../services';
import { shorten } from '../view/shorten';
import type { InlineNote, Task } from '../view/task';
import type { JobOptions, Outcome } from '../worker/engine-client';
import { askForCode } from '../workspace/ask-for-code';
import { folderOf, pathOf, warn } from '../workspace/documents';
import { accept, type Judged, listAccepted, unaccept } from './baseline-decisions';
import type { Checked } from './checker';
import { openDiff, saveTest } from './verdict-actions';

/** What a button of the report before asked for. It is done once, so Run Again only checks. */
type Step = { name: 'save-test'; judged: Judged } | { name: 'ask-model' | 'try-inputs' };

/** Shows the active file's verdict in the side view, checking it first unless that is known. */
export async function checkChanges(services: Services): Promise<void> {
  const uri = activeFile();
  if (uri) await services.presenter.show(new CheckTask(services, uri));
}

/** Tries a call of the user's own on both versions, beside the search. */
export async function tryInput(services: Services): Promise<void> {
  const uri = activeFile();
  if (uri) await withInput(services, uri, []);
}

async function withInput(services: Services, uri: vscode.Uri, inputs: string[]): Promise<void> {
  const prompt = `A call as you would write it in ${basename(uri.path)}, such as total(2, 10).`;
  const call = await askForCode('Try an Input on Both Versions', prompt);
  if (call) await services.presenter.show(new CheckTask(services, uri, [...inputs, call], { name: 'try-inputs' }));
}

function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme === 'file') return uri;
  if (uri) warn('Inquest compares a file with its earlier version. Save this one first.');
  else warn('Open the file that you changed, and run Check Changes there.');
  return undefined;
}

class CheckTask implements Task<ShownCheckReport> {
  readonly runsCode = true;
  readonly topic = 'baseline';
  readonly title: string;
  readonly cwd: string;
  private shown: (Checked & { document: vscode.TextDocument; refactoring: boolean }) | undefined;

  constructor(
    private readonly services: Services,
    readonly subject: vscode.Uri,
    private readonly inputs: string[] = [],
    private step?: Step,
  ) {
    this.title = basename(pathOf(subject));
    this.cwd = folderOf(subject);
  }

  async run({ onReport, ...options }: JobOptions<ShownCheckReport>): Promise<Outcome<ShownCheckReport>> {
    const { verdicts, models } = this.services;
    const { step, cwd } = this;
    this.step = undefined;
    const document = await vscode.workspace.openTextDocument(this.subject);
    const model = step?.name === 'ask-model' ? await models.connect() : undefined;
    const inputs = this.inputs.length > 0 ? this.inputs : undefined;
    const known = this.shown || (step && step.name !== 'save-test') ? undefined : verdicts.checkedOf(document);
    const outcome: Outcome<Checked> =
      known?.report.outcome === 'checked'
        ? { kind: 'done', report: known }
        : await verdicts.checkNow(document, { ...options, model, inputs });
    if (outcome.kind !== 'done') return outcome;
    const [{ against }, { refactoring }] = [outcome.report, verdicts];
    this.shown = { ...outcome.report, document, refactoring };
    const location = { file: portablePath(cwd, pathOf(this.subject)), startLine: 1, endLine: 1 };
    const here = Object.entries(against.accepted ?? {}).filter(([path]) => isInside(path, cwd));
    const report = {
      ...outcome.report.report,
      location,
      refactoring,
      accepted: listAccepted(cwd, Object.fromEntries(here)),
    };
    if (step?.name !== 'save-test') return { kind: 'done', report };
    onReport?.(report);
    const saved = await saveTest(
      this.services,
      step.judged,
      { baseline: against.baseline, seed: report.seed },
      options,
    );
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

  async act({ name, index }: ReportAction, report: ShownCheckReport): Promise<void> {
    const { services, subject, cwd, inputs, shown } = this;
    const { presenter, models } = services;
    const seen = shown && { path: pathOf(subject), text: shown.text };
    const all = report.functions.map((verdict): Judged => ({ verdict, cwd, seen }));
    const [judged, accepted] = [all[index], report.accepted[index]];
    const follow = (step: Step) => presenter.show(new CheckTask(services, subject, inputs, step));
    if (name === 'ask-model') {
      if (!models.current()) await vscode.commands.executeCommand('inquest.chooseModel');
      if (models.current()) await follow({ name });
    } else if (name === 'own') await withInput(services, subject, inputs);
    else if (name === 'accept-all')
      await accept(
        services,
        all.filter(({ verdict }) => verdict.verdict !== 'preserved'),
      );
    else if (name === 'unaccept' && accepted) await unaccept(services, cwd, accepted.file);
    else if (name === 'diff' && judged) await openDiff(services, cwd, report, judged.verdict);
    else if (name === 'accept' && judged) await accept(services, [judged]);
    else if (name === 'save-test' && judged) await follow({ name, judged });
  }
}
