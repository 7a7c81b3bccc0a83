import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testDiff } from '../../../engine/agent/test-diff';
import { editBetween } from '../../../engine/workspace/line-edits';
import { commitAll, makeProject } from '../../support/project';

const own = 'class ShopTest {\n    void a() {}\n\n    void b() {}\n}\n';

test.each([
  ['ShopTest.java', own, own.replace('void a() {}\n', 'void a() {}\n\n    void added() {}\n')],
  ['NewTest.java', '', 'class NewTest {}\n'],
])('git applies the diff of %s', async (file, from, to) => {
  const cwd = makeProject({ 'ShopTest.java': own });
  commitAll(cwd);
  const diff = await testDiff({ cwd }, { createsFile: from === '', edit: editBetween(file, from, to) });
  execFileSync('git', ['apply'], { cwd, input: diff });
  expect(readFileSync(join(cwd, file), 'utf8')).toBe(to);
});
