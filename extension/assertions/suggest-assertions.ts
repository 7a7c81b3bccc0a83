import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { OracleTest } from '../../engine/reports/oracle-tests';
import type { OracleReport } from '../../engine/reports/oracles';
import type { ShownOraclesReport } from '../../engine/reports/shown-oracles';
import type { ReportAction } from '../../engine/reports/view-messages';
import { portablePath } from '../../engine/workspace/paths';
import { followSpan } from '../run/follow-span';
import type { Services } from '../services';
import type { Task } from '../view/task';
import type { JobOptions, Outcome } from '../worker/engine-client';
import { folderOf, pathOf, warn } from '../workspace/documents';
import { editorProblem } from '../workspace/editor-problem';
import { OfferedEdits } from '../workspace/offered-edits';
import { unsavedTexts, unwrittenFiles, workspaceRequest } from '../workspace/workspace-request';
import { commandTarget } from './command-target';

/** What Run Again repeats. */
interface Question {
  uri: vscode.Uri;
  /** A function's first line, and the text in which that was. Without it, the whole file is meant. */
  place?: { line: number; text: string };
  verify?: boolean;
  asksModel?: boolean;
}

/** What a button asked for. It is done once. */
interface Step {
  name: 'insert' | 'dismiss' | 'restore';
  key: string;
  function: string;
  expression: string;
}

type Options = Omit<JobOptions<never>, 'onReport'>;

export async function suggestAssertions(services: Services, argument: unknown): Promise<void> {
  const target = commandTarget(argument);
  if (!target) return warn('Open a file with documented functions, and run Suggest Assertions there.');
  const { uri, line } = target;
  if (uri.scheme !== 'file') return warn('Inquest reads documentation from files on disk. Save this one first.');
  const text = (await vscode.workspace.openTextDocument(uri)).getText();
  await services.presenter.show(new AssertionsTask(services, { uri, place: line ? { line, text } : undefined }));
}

class AssertionsTask implements Task<ShownOraclesReport> {
  readonly title: string;
  readonly cwd: string;
  readonly keepsFocus: boolean;
  private readonly file: string;
  private shownText: string | undefined;

  constructor(
    private readonly services: Services,
    private readonly question: Question,
    private followUp?: { step?: Step; report?: ShownOraclesReport },
  ) {
    this.title = basename(pathOf(question.uri));
    this.cwd = folderOf(question.uri);
    this.file = portablePath(this.cwd, pathOf(question.uri));
    this.keepsFocus = followUp !== undefined;
  }

  get reportSoFar(): ShownOraclesReport | undefined {
    return this.followUp?.report;
  }

  get runsCode(): boolean {
    const step = this.followUp?.step;
    return step ? step.name === 'insert' : this.question.verify === true;
  }

  async run({ onReport, ...given }: JobOptions<ShownOraclesReport>): Promise<Outcome<ShownOraclesReport>> {
    const { engine, models, sandbox, findings, hints } = this.services;
    const { uri, place, asksModel } = this.question;
    const { runsCode, cwd, file } = this;
    const step = this.followUp?.step;
    const verify = runsCode && !step;
    this.followUp = undefined;

    const document = await vscode.workspace.openTextDocument(uri);
    const base = runsCode ? await workspaceRequest(cwd, uri) : { cwd, unsaved: unsavedTexts() };
    const text = document.getText();
    this.shownText = text;
    const line = place && followSpan({ startLine: place.line, endLine: place.line }, place.text, text).endLine;
    const request = { ...base, unsaved: { ...base.unsaved, [pathOf(uri)]: text }, file, line };
    const model = asksModel ? await models.connect() : undefined;
    const options: Options = { ...given, model, allowWithoutSandbox: () => sandbox.allow() };

    let test: ShownOraclesReport['test'];
    if (step?.name === 'insert') {
      const edits = new OfferedEdits(cwd);
      const unsaved = { ...unwrittenFiles(), ...unsavedTexts(), [pathOf(uri)]: text };
      const drafted = await engine.run('assertionTest', { ...request, unsaved, key: step.key }, options);
      if (drafted.kind !== 'done') return drafted;
      test = { key: step.key, ...(await this.insert(drafted.report, edits)) };
    } else if (step) {
      const stored = await engine.run('dismissal', { ...request, ...step, dismiss: step.name === 'dismiss' }, given);
      if (stored.kind !== 'done') return stored;
      findings.forget(document, step.key);
      hints.refresh();
    }

    const outcome = await engine.run('assertions', { ...request, verify }, options);
    if (outcome.kind !== 'done') return outcome;
    const { report } = outcome;
    if (verify) findings.record(document, text, report.functions);
    const withStatus = (oracle: OracleReport): OracleReport => {
      const { status, reason, calls, input, observed } = findings.of(document, oracle.key) ?? oracle;
      return { ...oracle, status, reason, calls, input, observed };
    };
    const functions = report.functions.map((each) => ({ ...each, oracles: each.oracles.map(withStatus) }));
    const problem = report.problem && editorProblem(report.problem, 'Suggest Assertions', document.languageId);
    const location = { file, startLine: 1, endLine: 1 };
    return { kind: 'done', report: { ...report, functions, problem, location, test } };
  }

  async act({ name, index }: ReportAction, report: ShownOraclesReport): Promise<void> {
    const { presenter, models } = this.services;
    const follow = async (change: Partial<Question>, step?: Step) => {
      // Keeping the report keeps the keyboard's place in it, but one that is out of date must not pass for current.
      const isCurrent = (await vscode.workspace.openTextDocument(this.question.uri)).getText() === this.shownText;
      const followUp = { step, report: isCurrent ? { ...report, test: undefined } : undefined };
      await presenter.show(new AssertionsTask(this.services, { ...this.question, ...change }, followUp));
    };
    if (name === 'verify') return follow({ verify: true });
    if (name === 'built-in') return follow({ asksModel: false, verify: false });
    if (name === 'ask-model') {
      if (!models.current()) await vscode.commands.executeCommand('inquest.chooseModel');
      return models.current() && follow({ asksModel: true, verify: false });
    }
    const listed = report.functions.flatMap((each) => each.oracles.map((one) => ({ ...one, function: each.name })));
    const chosen = (name === 'restore' ? report.dismissed : listed)[index];
    if (!chosen || (name !== 'insert' && name !== 'dismiss' && name !== 'restore')) return;
    // A check that was refused for want of trust must not hold up what needs none.
    const verify = this.question.verify && vscode.workspace.isTrusted;
    await follow({ verify }, { name, key: chosen.key, function: chosen.function, expression: chosen.expression });
  }

  private async insert(test: OracleTest, edits: OfferedEdits): Promise<{ file?: string; note: string }> {
    if (test.outcome === 'declined') return { note: test.reason };
    const { file } = test.edit.location;
    const added = await edits.apply(test.edit, test.createsFile);
    return added ? { file, note: test.note } : { note: `The edit to ${file} could not be made.` };
  }
}
