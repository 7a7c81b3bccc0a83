import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { changesCommand } from '../../../bench/changes/changes-command';
import { findSandbox } from '../../../engine/process/sandbox';
import { makeProject, pythons } from '../../support/project';

test('a wrong label costs precision, and an unlabelled row is still answered', async ({ skip }) => {
  skip(!(await findSandbox()));
  const [old, now] = ['def f(): return 1', 'def f(): return 2'];
  const rows = [
    { id: 'extracted', label: 'changing' },
    { id: 'mislabelled', label: 'preserving', old, new: now },
    { id: 'blank', label: '', old, new: `${old}  # Same.` },
    { id: 'bug', old, new: now },
  ];
  const root = makeProject({
    'rows.jsonl': rows.map((row) => JSON.stringify(row)).join('\n'),
    'extracted/old.py': old,
    'extracted/new.py': now,
  });
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const answers = join(root, 'answers.txt');
  await changesCommand.parseAsync(['--data', root, '--code', root, '--answers', answers, '--python', pythons.bare], {
    from: 'user',
  });
  expect(log.mock.calls.join('\n')).toMatch(
    /Inquest +\| +50.0% \(1\/2\) \| +100.0% \(1\/1\).*Bug pairs.*100.0% \(1\/1\)/s,
  );
  const verdicts = readFileSync(answers, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).verdict);
  expect(verdicts).toEqual(['changed', 'changed', 'preserved', 'changed']);
});
