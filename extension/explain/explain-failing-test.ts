import { basename } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { hiddenMark } from '../../engine/reports/common';
import type { ExplainReport, Suspect } from '../../engine/reports/explain';
import { shownCause } from '../../engine/reports/explain-wording';
import { portablePath } from '../../engine/workspace/paths';
import type { Services } from '../services';
import { folderOf, pathOf, warn } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { workspaceRequest } from '../workspace/workspace-request';
import { recordedValues } from './recorded-values';
import { type TestTarget, testTarget } from './test-target';

export async function explainFailingTest(services: Services, argument: unknown): Promise<void> {
  const target = chosenTarget(argument);
  if (!target) return warn('Open a test file, or a file that the tests reach, and run Explain Failing Test there.');
  if (target.uri.scheme !== 'file') return warn('Inquest runs tests from files on disk. Save this one first.');
  await explain(services, target);
}

/** Runs every test of a folder: the one that was clicked, or else the workspace's. */
export async function explainSuite(services: Services, argument: unknown): Promise<void> {
  const { workspaceFolders = [] } = vscode.workspace;
  const chosen = () => (workspaceFolders.length > 1 ? vscode.window.showWorkspaceFolderPick() : workspaceFolders[0]);
  if (!(argument instanceof vscode.Uri) && workspaceFolders.length === 0)
    return warn('Open a folder that holds tests, and run Explain All Failing Tests there.');
  const uri = argument instanceof vscode.Uri ? argument : (await chosen())?.uri;
  if (uri && uri.scheme !== 'file') return warn('Inquest runs tests from files on disk. Open a local folder.');
  if (uri) await explain(services, { uri, label: `Tests of ${basename(pathOf(uri))}` });
}

async function explain(
  { engine, presenter, models, sandbox }: Services,
  target: TestTarget<vscode.Uri>,
): Promise<void> {
  const cwd = folderOf(target.uri);
  const file = portablePath(cwd, pathOf(target.uri)) || '.';
  const { line } = target;
  let { test } = target;
  let edits = new OfferedEdits(cwd);
  await presenter.show<ExplainReport>({
    title: target.label ?? basename(pathOf(target.uri)),
    cwd,
    runsCode: true,
    async run(options) {
      edits = new OfferedEdits(cwd);
      const keepFixes = (report: ExplainReport) => {
        const suspects = (report.causes ?? [report]).flatMap((cause) => cause.suspects);
        for (const edit of suspects.flatMap(editsOf)) edits.keep(edit);
      };
      const request = { ...(await workspaceRequest(cwd, target.uri)), file, test, line };
      const outcome = await engine.run('explain', request, {
        ...options,
        onReport(report) {
          keepFixes(report);
          options.onReport?.(report);
        },
        model: await models.connect(),
        allowWithoutSandbox: () => sandbox.allow(),
      });
      if (outcome.kind === 'done') keepFixes(outcome.report);
      // Edits move a test off its line, so Run Again asks for it by name.
      const [only, ...others] = outcome.kind === 'done' ? outcome.report.tests : [];
      if (line && only?.location?.file === file && others.length === 0 && !only.id.includes(hiddenMark))
        test ??= only.id;
      return outcome;
    },
    marks: (report, selected) => recordedValues(shownCause(report, selected)),
    async act({ index }, report, selected) {
      for (const edit of editsOf(shownCause(report, selected).suspects[index])) if (!(await edits.apply(edit))) return;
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
