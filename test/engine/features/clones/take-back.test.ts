import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dismissWithReceipt, labelWithReceipt, takeBack } from '../../../../engine/features/clones/labels/take-back';
import { makeProject } from '../../../support/project';

const source = 'def total(items):\n    amount = sum(items)\n    print(amount)\n    return amount\n';
const [a, b, c] = ['a.py', 'b.py', 'c.py'].map((file) => ({ file, line: 1 }));
const project = () => makeProject({ 'a.py': source, 'b.py': source, 'c.py': source });
const stored = (cwd, name) => readFileSync(join(cwd, '.inquest', name), 'utf8');
const line = (value) => [{ value, location: { file: 'a.py', startLine: 2, endLine: 2 } }];

test.each([
  ['another verdict', { clone: false }],
  ['another value', { selections: line(-1) }],
  ['a removal', { selections: line(null) }],
])('taking back %s restores the earlier label, even once the code has gone', async (_, said) => {
  const cwd = project();
  await labelWithReceipt({ cwd, a, b, author: 'ann', clone: true, selections: line(2) });
  const before = stored(cwd, 'clone-labels.json');
  const { receipt } = await labelWithReceipt({ cwd, a, b, author: 'ann', ...said });
  expect(stored(cwd, 'clone-labels.json')).not.toBe(before);
  rmSync(join(cwd, 'a.py'));
  await takeBack({ cwd, receipt });
  expect(stored(cwd, 'clone-labels.json')).toBe(before);
});

test('taking back a dismissal restores the smaller one that it replaced', async () => {
  const cwd = project();
  await dismissWithReceipt({ cwd, members: [a, b], author: 'ann', reason: 'vendored' });
  const before = stored(cwd, 'dismissed-clones.json');
  const { receipt } = await dismissWithReceipt({ cwd, members: [a, b, c], author: 'bob' });
  await takeBack({ cwd, receipt });
  expect(stored(cwd, 'dismissed-clones.json')).toBe(before);
});

test('a label made at the same time stays, and one that was changed since is not taken back', async () => {
  const cwd = project();
  const [ann, bob] = await Promise.all(
    ['ann', 'bob'].map((author) => labelWithReceipt({ cwd, a, b, author, clone: true })),
  );
  await labelWithReceipt({ cwd, a, b, author: 'ann', clone: false });
  await takeBack({ cwd, receipt: bob.receipt });
  expect((await takeBack({ cwd, receipt: ann.receipt })).problem?.code).toBe('decision-changed');
  expect(JSON.parse(stored(cwd, 'clone-labels.json')).labels).toMatchObject([{ author: 'ann', clone: false }]);
});
