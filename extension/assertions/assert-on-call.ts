import * as vscode from 'vscode';
import { portablePath } from '../../engine/workspace/paths';
import { warnOf } from '../advice/advice';
import type { Services } from '../services';
import { folderOf, pathOf, warn } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { workspaceRequest } from '../workspace/workspace-request';
import { commandTarget } from './command-target';

const deadlineSeconds = 600;

/** In a test, adds one of the called function's postconditions after the call, of those that pass there. */
export async function assertOnCall({ engine, sandbox }: Services, argument: unknown): Promise<void> {
  const target = commandTarget(argument);
  if (target?.uri.scheme !== 'file') return warn('Open a test file, and put the cursor on a call in it.');
  if (!vscode.workspace.isTrusted) return warn('An assertion is run before it is offered. Trust this workspace first.');
  const line = target.line ?? (vscode.window.activeTextEditor?.selection.active.line ?? 0) + 1;
  const document = await vscode.workspace.openTextDocument(target.uri);
  const edits = new OfferedEdits(folderOf(target.uri));
  const cwd = folderOf(target.uri);
  const request = { ...(await workspaceRequest(cwd, target.uri)), file: portablePath(cwd, pathOf(document.uri)), line };
  const title = 'Inquest: running the test with each assertion';
  const outcome = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => {
      const stop = new AbortController();
      token.onCancellationRequested(() => stop.abort());
      const allowWithoutSandbox = () => sandbox.allow();
      return engine.run('callAssertions', request, { deadlineSeconds, signal: stop.signal, allowWithoutSandbox });
    },
  );
  if (outcome.kind === 'cancelled') return;
  if (outcome.kind === 'stopped') return warnOf(outcome.problem, { cwd, subject: target.uri });
  const [call] = outcome.report;
  if (!call) {
    return warn(
      'There is nothing to assert here. In a test, put the cursor on a call whose result a variable takes, ' +
        'of a function whose documentation says what it returns.',
    );
  }
  const { assertions, leftOut = [] } = call;
  const [refused] = leftOut;
  if (refused && assertions.length === 0) return warn(`${refused.statement} is not offered. ${refused.reason}`);
  const items = assertions.map((each) => ({ ...each, label: each.statement, detail: each.sentence }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: `What the Documentation of ${call.function} Promises`,
    placeHolder: `Each has passed in this test${refused ? `, and ${leftOut.length} more did not` : ''}. Choose one to add`,
    matchOnDetail: true,
  });
  if (chosen) await edits.apply(chosen.edit);
}
