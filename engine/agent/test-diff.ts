import { dirname } from 'node:path';
import * as z from 'zod';
import type { TestFile } from '../reports/oracle-tests';
import { withoutSecrets } from '../secrets/without-secrets';
import { applyEdit, unifiedDiff } from '../workspace/line-edits';
import { canonicalPath } from '../workspace/paths';
import { ProblemError } from '../workspace/problem-error';
import { Workspace } from '../workspace/workspace';
import type { WorkspaceRequest } from '../workspace/workspace-request';

/** A new test as a diff. It has lines of the file around each change, without which `git apply` refuses it. */
export async function testDiff(
  request: WorkspaceRequest,
  { createsFile, edit }: Pick<TestFile, 'createsFile' | 'edit'>,
  signal?: AbortSignal,
): Promise<string> {
  const { file } = edit.location;
  if (createsFile) return unifiedDiff(file, '', edit.after).replace(/^--- .*/, '--- /dev/null');
  const path = canonicalPath(file, request.cwd);
  const text = new Workspace(request, dirname(path)).read(path) ?? '';
  const edited = applyEdit(text, edit);
  if (edited === undefined) throw new ProblemError('no-test', `${file} changed meanwhile.`, 'Call again.');
  const subject = { request, paths: [file], schema: z.object({ diff: z.string() }) };
  const { diff } = await withoutSecrets(subject, { signal }, async () => ({ diff: unifiedDiff(file, text, edited) }));
  return diff;
}
