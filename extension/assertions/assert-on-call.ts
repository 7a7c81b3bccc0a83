import * as vscode from 'vscode';
import type { Services } from '../services';
import { folderOf, warn } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { commandTarget } from './command-target';

/** In a test, adds one of the called function's postconditions after the call. */
export async function assertOnCall({ hints }: Services, argument: unknown): Promise<void> {
  const target = commandTarget(argument);
  if (target?.uri.scheme !== 'file') return warn('Open a test file, and put the cursor on a call in it.');
  const line = target.line ?? (vscode.window.activeTextEditor?.selection.active.line ?? 0) + 1;
  const document = await vscode.workspace.openTextDocument(target.uri);
  const edits = new OfferedEdits(folderOf(target.uri));
  const found = await hints.of(document);
  const call = found?.calls.find(({ location }) => location.startLine <= line && line <= location.endLine);
  if (!call) {
    return warn(
      'There is nothing to assert here. In a test, put the cursor on a call whose result a variable takes, ' +
        'of a function whose documentation says what it returns.',
    );
  }
  const items = call.assertions.map((each) => ({ ...each, label: each.statement, detail: each.sentence }));
  const chosen =
    items.find(({ key }) => key === target.key) ??
    (await vscode.window.showQuickPick(items, {
      title: `What the Documentation of ${call.function} Promises`,
      placeHolder: 'Choose an assertion to add after the call',
      matchOnDetail: true,
    }));
  if (chosen) await edits.apply(chosen.edit);
}
