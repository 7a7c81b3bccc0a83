import * as vscode from 'vscode';
import type { ExplainRequest } from '../../engine/features/faults/explain-request';
import { hiddenMark } from '../../engine/reports/common';
import type { ExplainReport } from '../../engine/reports/explain';
import { portablePath } from '../../engine/workspace/paths';
import { followSpan } from '../run/follow-span';
import { currentText, folderOf, pathOf } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';
import type { TestTarget } from './test-target';

/** The tests that a question is about. Edits move a test off its line, so it is known by its ids once it has run. */
export class AskedTest {
  readonly cwd: string;
  readonly uri: vscode.Uri;
  private readonly text: string | undefined;
  private ids: string[] | undefined;

  constructor(readonly target: TestTarget<vscode.Uri>) {
    this.uri = target.uri;
    this.cwd = folderOf(target.uri);
    this.text = currentText(pathOf(target.uri));
  }

  learnFrom({ picked }: ExplainReport): void {
    if (picked && !picked.ids.some((id) => id.includes(hiddenMark))) this.ids = picked.ids;
  }

  async request(): Promise<ExplainRequest> {
    const { cwd, uri, ids, text = '' } = this;
    const { test, line: at } = this.target;
    const now = currentText(pathOf(uri)) ?? text;
    const line = at && followSpan({ startLine: at, endLine: at }, text, now).startLine;
    return { ...(await workspaceRequest(cwd, uri)), file: portablePath(cwd, pathOf(uri)) || '.', test, line, ids };
  }
}

let latest: AskedTest | undefined;

/** The failing test that was last explained, which is the one that the user's own ideas are tried on. */
export const latestFailure = (): AskedTest | undefined => latest;

export function rememberFailure(test: AskedTest): void {
  latest = test;
  void vscode.commands.executeCommand('setContext', 'inquest.hasFailure', true);
}
