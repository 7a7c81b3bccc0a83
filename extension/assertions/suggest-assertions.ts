import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { OracleReport } from '../../engine/reports/oracles';
import type { ShownOraclesReport } from '../../engine/reports/shown-oracles';
import type { ReportAction } from '../../engine/reports/view-messages';
import { portablePath } from '../../engine/workspace/paths';
import { followSpan } from '../run/follow-span';
import type { Services } from '../services';
import type { Task } from '../view/task';
import type { JobOptions, Outcome } from '../worker/engine-client';
import type { JobRequest } from '../worker/protocol';
import { askForCode } from '../workspace/ask-for-code';
import { folderOf, pathOf, warn } from '../workspace/documents';
import { editorProblem } from '../workspace/editor-problem';
import type { Reach } from '../workspace/inputs';
import { OfferedEdits } from '../workspace/offered-edits';
import { unsavedTexts, unwrittenFiles, workspaceRequest } from '../workspace/workspace-request';
import { commandTarget } from './command-target';
import { decideAssertion } from './dismiss-assertion';

/** What Run Again repeats. */
interface Question {
  uri: vscode.Uri;
  /** A function's first line, and the text in which that was. Without it, the whole file is meant. */
  place?: { line: number; text: string };
  verify?: boolean;
  asksModel?: boolean;
  /** The user's own, which alone is checked. */
  assertion?: string;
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

/** Checks an assertion of the user's own on the function at the cursor. */
export async function checkAssertion(services: Services): Promise<void> {
  const { document, selection } = vscode.window.activeTextEditor ?? {};
  if (document?.uri.scheme !== 'file' || !selection) return warn('Put the cursor in a function of a saved file.');
  await withOwn(services, document.uri, { line: selection.active.line + 1, text: document.getText() });
}

async function withOwn(services: Services, uri: vscode.Uri, place: Question['place'], earlier?: string): Promise<void> {
  const prompt = 'What should hold after every call. It may name the parameters and result.';
  const assertion = await askForCode('Check My Own Assertion', prompt, earlier);
  if (assertion) await services.presenter.show(new AssertionsTask(services, { uri, place, assertion, verify: true }));
}

class AssertionsTask implements Task<ShownOraclesReport> {
  readonly title: string;
  readonly cwd: string;
  readonly subject: vscode.Uri;
  readonly topic = 'assertions';
  readonly keepsFocus: boolean;
  private readonly file: string;
  private shownText = '';

  constructor(
    private readonly services: Services,
    private readonly question: Question,
    private followUp?: { step?: Step; report?: ShownOraclesReport },
  ) {
    this.title = basename(pathOf(question.uri));
    this.cwd = folderOf(question.uri);
    this.file = portablePath(this.cwd, pathOf(question.uri));
    this.subject = question.uri;
    this.keepsFocus = followUp !== undefined;
  }

  get reportSoFar(): ShownOraclesReport | undefined {
    return this.followUp?.report;
  }

  get runsCode(): boolean {
    const step = this.followUp?.step;
    return step ? step.name === 'insert' : this.question.verify === true;
  }

  /** It may show what an earlier check found. */
  reach({ functions, verified }: ShownOraclesReport): Reach {
    const wasRun = functions.some(({ oracles }) => oracles.some(({ status }) => status !== 'unchecked'));
    return verified || wasRun ? 'project' : 'sources';
  }

  async run({ onReport, ...given }: JobOptions<ShownOraclesReport>): Promise<Outcome<ShownOraclesReport>> {
    const { engine, models, sandbox, findings } = this.services;
    const { uri, place, asksModel, assertion } = this.question;
    const { runsCode, cwd, file } = this;
    const { step, report: earlier } = this.followUp ?? {};
    const verify = runsCode && !step;
    this.followUp = undefined;

    const document = await vscode.workspace.openTextDocument(uri);
    const base = runsCode ? await workspaceRequest(cwd, uri) : { cwd, unsaved: unsavedTexts() };
    const text = document.getText();
    this.shownText = text;
    const line = place && followSpan({ startLine: place.line, endLine: place.line }, place.text, text).endLine;
    const request = { ...base, unsaved: { ...base.unsaved, [pathOf(uri)]: text }, file, line, assertion };
    const model = asksModel ? await models.connect() : undefined;
    const options: Options = { ...given, model, allowWithoutSandbox: () => sandbox.allow() };

    let test: ShownOraclesReport['test'];
    if (step?.name === 'insert') {
      const inserted = await this.insert(step.key, request, options);
      if (inserted.kind !== 'done') return inserted;
      test = inserted.report;
      // The user's own assertion is known only from its check, which need not be made again.
      if (assertion !== undefined && earlier) return { kind: 'done', report: { ...earlier, test } };
    } else if (step) {
      const stored = await decideAssertion(this.services, { ...request, ...step }, step.name === 'dismiss');
      if (stored.kind !== 'done') return stored;
      findings.forget(document, step.key);
    }

    const suggest = () => engine.run('assertions', { ...request, verify }, options);
    const outcome = await (verify && assertion === undefined ? findings.record(document, suggest) : suggest());
    if (outcome.kind !== 'done') return outcome;
    const { report } = outcome;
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
      const followUp = { step, report: presenter.isCurrent ? { ...report, test: undefined } : undefined };
      await presenter.show(new AssertionsTask(this.services, { ...this.question, ...change }, followUp));
    };
    if (name === 'verify') return follow({ verify: true });
    if (name === 'own') {
      const line = report.functions[index]?.location.startLine;
      const { uri, assertion } = this.question;
      return line ? withOwn(this.services, uri, { line, text: this.shownText }, assertion) : undefined;
    }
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

  private async insert(
    key: string,
    request: JobRequest<'assertions'>,
    options: Options,
  ): Promise<Outcome<ShownOraclesReport['test']>> {
    const { engine, addedTests } = this.services;
    const about = ['assertion', pathOf(this.subject), key];
    const [present] = await addedTests.reveal(this.cwd, about);
    if (present) return { kind: 'done', report: { key, file: present, note: '', isRepeat: true } };
    const edits = new OfferedEdits(this.cwd);
    const unsaved = { ...unwrittenFiles(), ...request.unsaved };
    const drafted = await engine.run('assertionTest', { ...request, unsaved, key }, options);
    if (drafted.kind !== 'done') return drafted;
    const test = drafted.report;
    if (test.outcome === 'declined') return { kind: 'done', report: { key, note: test.reason } };
    const [file] = await addedTests.add(edits, about, [{ ...test, names: [test.name] }]);
    const note = file ? test.note : `The edit to ${test.edit.location.file} could not be made.`;
    return { kind: 'done', report: { key, file, note } };
  }
}
