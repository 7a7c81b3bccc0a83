import { join } from 'node:path';
import { expect, test } from 'vitest';
import { patchedTexts } from '../../../engine/workspace/patches';
import { Workspace } from '../../../engine/workspace/workspace';
import { makeProject } from '../../support/project';

function patched(diff: string): Record<string, string> {
  const cwd = makeProject({
    'a.py': 'one\nsame\n\ntwo\nsame\n',
    'é.py': 'x\r\n',
    '.gitignore': 'out/\n',
    'out/b.py': 'x\n',
  });
  const workspace = new Workspace({ cwd }, cwd);
  return Object.fromEntries([...patchedTexts(workspace, diff)].map(([path, text]) => [workspace.relative(path), text]));
}
const header = '--- a/a.py\n+++ b/a.py\n';

test('a diff is read as git prints it, and as a model miscounts it', () => {
  const second = { 'a.py': 'one\nsame\n\ntwo\nnew\n' };
  expect(patched(`diff --git a/a.py b/a.py\nindex 1..2\n${header}@@ -5 +5 @@\n-same\n+new\n`)).toEqual(second);
  expect(patched(`\`\`\`diff\n${header}@@ -90,7 +90,1 @@\n\n two\n-same\n+new\n\`\`\`\n`)).toEqual(second);
  expect(patched(`${header}@@\n two\n-same\n+new`)).toEqual(second);
  expect(patched(`${header}@@ -1,0 +2 @@\n+a\n@@ -4,0 +6 @@\n+b\n`)).toEqual({
    'a.py': 'one\na\nsame\n\ntwo\nb\nsame\n',
  });
  const others =
    '--- "a/\\303\\251.py"\n+++ "b/\\303\\251.py"\n@@ -1 +1 @@\n-x\r\n+y\r\n--- /dev/null\n+++ b/c.py\n@@ -0,0 +1 @@\n+z\n';
  expect(patched(others)).toEqual({ 'é.py': 'y\n', 'c.py': 'z\n' });
});

test('git names files from the repository, and an empty one in its first line alone', () => {
  const root = makeProject({ 'a.py': 'x\n', 'sub/a.py': 'x\n' });
  const workspace = new Workspace({ cwd: join(root, 'sub') }, root);
  const edit = `${header}@@ -1 +1 @@\n-x\n+y\n`;
  const empty = 'diff --git a/new one.py b/new one.py\nnew file mode 100644\nindex 0000000..e69de29\n';
  expect([...patchedTexts(workspace, edit).keys()]).toEqual([join(root, 'sub/a.py')]);
  expect([...patchedTexts(workspace, `${empty}diff --git a/a.py b/a.py\n${edit}`)]).toEqual([
    [join(root, 'new one.py'), ''],
    [join(root, 'a.py'), 'y\n'],
  ]);
});

test.each([
  ['diff --git a/a.py b/a.py\ndeleted file mode 100644\nindex e69de29..0000000\n', /deletes b\/a.py/],
  ['no diff', /names no file/],
  [`${header}@@\n-same\n+new`, /fits in several places/],
  [`${header}@@ -1 +1 @@\n-  one\n+new`, /has no line " {2}one"/],
  [`${header}@@ -1 +1 @@\none\n+new`, /Line 4 of the patch/],
  [`${header}@@ -1 +1 @@\n-one\n+one`, /changes nothing/],
  ['--- a/a.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-one', /deletes a\/a.py/],
  ['--- /dev/null\n+++ b/../c.py\n@@ -0,0 +1 @@\n+z', /outside the project/],
  ['--- a/out/b.py\n+++ b/out/b.py\n@@ -1 +1 @@\n-x\n+y', /is ignored/],
])('%j is refused', (diff, cause) => {
  expect(() => patched(diff)).toThrow(cause);
});
