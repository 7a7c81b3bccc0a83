import { basename } from 'node:path';
import * as vscode from 'vscode';
import { observedIn } from '../../engine/reports/observed-wording';
import type { OraclesReport } from '../../engine/reports/oracles';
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
import { unwrittenFiles, workspaceRequest } from '../workspace/workspace-request';
import { commandTarget } from './command-target';
import { decideAssertion } from './dismiss-assertion';

/** What Run Again repeats. */
interface Question {
  uri: vscode.Uri;
  /** A line of the function, and the text in which that was. Without it, the whole file is meant. */
  place?: { line: number; text: string };
}

/** What a button asked for, with the report that it stood in if that is still current. It is done once. */
interface FollowUp {
  report?: ShownOraclesReport;
  /** Without it, the tests are to be added. */
  dismissal?: { key: string; function: string; expression: string };
}

export const observeFunction = (services: Services, argument: unknown): Promise<void> =>
  observe(services, argument, (vscode.window.activeTextEditor?.selection.active.line ?? 0) + 1);

export const observeFile = (services: Services, argument: unknown): Promise<void> => observe(services, argument);

async function observe(services: Services, argument: unknown, cursorLine?: number): Promise<void> {
  const target = commandTarget(argument);
  if (!target) return warn('Open a file with functions in it, and run Observe Assertions there.');
  const { uri, line = cursorLine } = target;
  if (uri.scheme !== 'file') return warn('Tests need a file on disk to import. Save this one first.');
  const text = (await vscode.workspace.openTextDocument(uri)).getText();
  await services.presenter.show(new ObservingTask(services, { uri, place: line ? { line, text } : undefined }));
}

class ObservingTask implements Task<ShownOraclesReport> {
  readonly runsCode = true;
  readonly title: string;
  readonly cwd: string;
  readonly keepsFocus: boolean;
  readonly subject: vscode.Uri;
  readonly topic = 'assertions';

  constructor(
    private readonly services: Services,
    private readonly question: Question,
    private followUp?: FollowUp,
  ) {
    this.title = basename(pathOf(question.uri));
    this.cwd = folderOf(question.uri);
    this.subject = question.uri;
    this.keepsFocus = followUp !== undefined;
  }

  get reportSoFar(): ShownOraclesReport | undefined {
    return this.followUp?.report;
  }

  async run({ onReport, ...given }: JobOptions<ShownOraclesReport>): Promise<Outcome<ShownOraclesReport>> {
    const { engine, sandbox, addedTests } = this.services;
    const { cwd, followUp } = this;
    const { uri, place } = this.question;
    this.followUp = undefined;
    const document = await vscode.workspace.openTextDocument(uri);
    const [base, text, file] = [await workspaceRequest(cwd, uri), document.getText(), portablePath(cwd, pathOf(uri))];
    const line = place && followSpan({ startLine: place.line, endLine: place.line }, place.text, text).endLine;
    const request = { ...base, unsaved: { ...unwrittenFiles(), ...base.unsaved, [pathOf(uri)]: text }, file, line };

    if (followUp?.dismissal) {
      const stored = await decideAssertion(this.services, { ...request, ...followUp.dismissal }, true);
      if (stored.kind !== 'done') return stored;
      if (followUp.report) return { kind: 'done', report: without(followUp.report, followUp.dismissal.key) };
    }
    const shown = (report: OraclesReport, added?: string[]): ShownOraclesReport => ({
      ...report,
      problem: report.problem && editorProblem(report.problem, 'Observe Assertions', document.languageId),
      location: { file, startLine: 1, endLine: 1 },
      dismissed: [],
      tests: undefined,
      observing: { added },
    });
    const withTests = followUp !== undefined && !followUp.dismissal;
    const about = ['observed', pathOf(uri), text, followUp?.report?.functions.map(({ name }) => name)];
    const present = withTests && followUp.report ? await addedTests.reveal(cwd, about) : [];
    if (followUp?.report && present.length > 0)
      return { kind: 'done', report: { ...followUp.report, observing: { added: present, isRepeat: true } } };
    const edits = new OfferedEdits(cwd);
    const outcome = await engine.run(
      'observedAssertions',
      { ...request, withTests },
      {
        ...given,
        allowWithoutSandbox: () => sandbox.allow(),
        // The report that is in view has more to say than a first one would.
        onReport: followUp?.report ? undefined : (report) => onReport?.(shown(report)),
      },
    );
    if (outcome.kind !== 'done') return outcome;
    const added = withTests ? await addedTests.add(edits, about, outcome.report.tests ?? []) : undefined;
    return { kind: 'done', report: shown(outcome.report, added) };
  }

  async act({ name, index }: ReportAction, report: ShownOraclesReport): Promise<void> {
    const oracle = name === 'dismiss' ? observedIn(report)[index] : undefined;
    const owner = report.functions.find(({ oracles }) => oracle && oracles.includes(oracle));
    if (name !== 'insert' && !owner) return;
    const followUp: FollowUp = {
      report: this.services.presenter.isCurrent ? { ...report, observing: {} } : undefined,
      dismissal: oracle && owner && { key: oracle.key, function: owner.name, expression: oracle.expression },
    };
    await this.services.presenter.show(new ObservingTask(this.services, this.question, followUp));
  }
}

function without(report: ShownOraclesReport, key: string): ShownOraclesReport {
  const functions = report.functions.map((each) => {
    const oracles = each.oracles.filter((oracle) => oracle.key !== key);
    // What the others catch between them is no longer known.
    return oracles.length < each.oracles.length ? { ...each, oracles, faults: undefined } : each;
  });
  return { ...report, functions: functions.filter(({ oracles }) => oracles.length > 0) };
}
