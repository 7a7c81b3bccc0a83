import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain, noExperiments } from '../../../support/explain';
import { makeProject } from '../../../support/project';

const sizes = (cases: string) => `@pytest.mark.parametrize("n", ${cases})\ndef test_size(n):\n    assert n > 0\n`;
const other = 'def test_other():\n    assert True\n';
const file = (...tests: string[]) => ['import pytest\n', ...tests].join('\n\n');

test('the ids of a report find its test wherever it has moved, with its new cases, or say that it has gone', async () => {
  const root = makeProject({ 'test_core.py': file(sizes('[1, 2]'), other) });
  const first = await explain(root, 'test_core.py', { line: 5, budgets: noExperiments });
  expect(first.picked).toMatchObject({ others: 1 });
  const again = (text: string) =>
    explain(root, 'test_core.py', {
      line: 5,
      ids: first.picked?.ids,
      budgets: noExperiments,
      unsaved: { [join(root, 'test_core.py')]: text },
    });
  const moved = await again(file(other, sizes('[1, 2, 3]')));
  expect(moved.tests.map(({ id }) => id.split('::')[1])).toEqual(['test_size[1]', 'test_size[2]', 'test_size[3]']);
  expect((await again(file(other))).problem).toMatchObject({ code: 'no-such-test' });
});

test('a test reads the unsaved text of a data file', async () => {
  const root = makeProject({
    'config.json': '{"rate": 1}',
    'test_rate.py': 'import json\n\ndef test_rate():\n    assert json.load(open("config.json"))["rate"] == 2\n',
  });
  const unsaved = { [join(root, 'config.json')]: '{"rate": 2}' };
  expect((await explain(root, 'test_rate.py', { unsaved, budgets: noExperiments })).outcome).toBe('passed');
});
