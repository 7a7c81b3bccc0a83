import { basename } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { ExplainReport, Suspect } from '../../engine/reports/explain';
import { shownCause } from '../../engine/reports/explain-wording';
import { askForRef } from '../changes/ask-for-ref';
import type { Services } from '../services';
import { untrusted } from '../view/task-run';
import { fileUri, pathOf, warn } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { AskedTest, latestFailure, rememberFailure } from './asked-test';
import { recordedValues } from './recorded-values';
import { type TestTarget, testTarget } from './test-target';

export async function explainFailingTest(services: Services, argument: unknown): Promise<void> {
  const target = chosenTarget(argument);
  if (!target) return warn('Open a test file, or a file that the tests reach, and run Explain Failing Test there.');
  if (target.uri.scheme !== 'file') return warn('Inquest runs tests from files on disk. Save this one first.');
  await explain(services, new AskedTest(target));
}

/** Searches the history back to a commit of the user's choice. */
export async function explainSince(services: Services): Promise<void> {
  // Asking for the commit runs git, which obeys the repository's own settings.
  if (!vscode.workspace.isTrusted) return warn(`${untrusted.cause} ${untrusted.cure}`);
  const target = chosenTarget(undefined);
  const atCursor = target?.uri.scheme === 'file' ? new AskedTest(target) : undefined;
  const asked = (services.presenter.shows('explain') && latestFailure()) || atCursor;
  if (!asked) return warn('Put the cursor in a failing test first.');
  const base = await askForRef('A Commit at Which the Test Passed', '', asked.uri);
  if (base) await explain(services, asked, base);
}

/** Runs every test of a folder: the one that was clicked, or else the workspace's. */
export async function explainSuite(services: Services, argument: unknown): Promise<void> {
  const { workspaceFolders = [] } = vscode.workspace;
  const chosen = () => (workspaceFolders.length > 1 ? vscode.window.showWorkspaceFolderPick() : workspaceFolders[0]);
  if (!(argument instanceof vscode.Uri) && workspaceFolders.length === 0)
    return warn('Open a folder that holds tests, and run Explain All Failing Tests there.');
  const uri = argument instanceof vscode.Uri ? argument : (await chosen())?.uri;
  if (uri && uri.scheme !== 'file') return warn('Inquest runs tests from files on disk. Open a local folder.');
  if (uri) await explain(services, new AskedTest({ uri, label: `Tests of ${basename(pathOf(uri))}` }));
}

async function explain(services: Services, asked: AskedTest, base?: string): Promise<void> {
  const { engine, presenter, models, sandbox } = services;
  const { cwd, uri, target } = asked;
  let edits = new OfferedEdits(cwd);
  const remember = (report: ExplainReport, selected: number) => {
    const failed = shownCause(report, selected).tests.find(({ status }) => status === 'failed');
    if (!report.causes) return failed && rememberFailure(asked);
    const { file, startLine: line } = failed?.location ?? {};
    if (file) rememberFailure(new AskedTest({ uri: fileUri(cwd, file), line }));
  };
  await presenter.show<ExplainReport>({
    title: target.label ?? basename(pathOf(uri)),
    cwd,
    subject: uri,
    runsCode: true,
    async run(options) {
      edits = new OfferedEdits(cwd);
      const hear = (report: ExplainReport) => {
        const suspects = (report.causes ?? [report]).flatMap((cause) => cause.suspects);
        for (const edit of suspects.flatMap(editsOf)) edits.keep(edit);
        asked.learnFrom(report);
        remember(report, 0);
      };
      const request = { ...(await asked.request()), base };
      const outcome = await engine.run('explain', request, {
        ...options,
        onReport(report) {
          hear(report);
          options.onReport?.(report);
        },
        model: await models.connect(),
        allowWithoutSandbox: () => sandbox.allow(),
      });
      if (outcome.kind === 'done') hear(outcome.report);
      return outcome;
    },
    marks: (report, selected) => recordedValues(shownCause(report, selected)),
    async act({ name, index }, report, selected) {
      if (name === 'select') remember(report, index);
      else if (name === 'whole-file') await explain(services, new AskedTest({ uri }));
      else if (name === 'apply') {
        const own = editsOf(shownCause(report, selected).suspects[index]);
        const [only, other] = own;
        if (only) await (other ? edits.applyAll(own.toReversed()) : edits.apply(only));
      }
    },
  });
}

/** The suspect's own file comes last, so that it stays in sight. */
const editsOf = (suspect?: Suspect) => (suspect?.fix ? [...(suspect.fix.otherEdits ?? []), suspect.fix.edit] : []);

/** The palette passes nothing and the editor's menu only the file, so the cursor supplies the rest. */
function chosenTarget(argument: unknown): TestTarget<vscode.Uri> | undefined {
  const uri = z.custom<vscode.Uri>((value) => value instanceof vscode.Uri);
  const editor = vscode.window.activeTextEditor;
  const target = testTarget(argument, uri) ?? (argument ? undefined : editor && { uri: editor.document.uri });
  const atCursor = target && !target.label && !target.line && editor?.document.uri.toString() === target.uri.toString();
  return atCursor ? { ...target, line: editor.selection.active.line + 1 } : target;
}
