import { expect, test } from 'vitest';
import { exportWitness } from '../../../../engine/features/changes/export-witness';
import { applyEdit } from '../../../../engine/workspace/line-edits';
import { type Files, makeProject, pythons, snapshot } from '../../../support/project';

async function exported(old: string, now: string, name: string, files: Files = {}) {
  const cwd = makeProject({ 'shop.py': now, 'pytest.ini': '[pytest]\n', ...files });
  const before = snapshot(cwd);
  const result = await exportWitness({
    ...{ cwd, file: 'shop.py', function: name, overrides: { python: { interpreter: pythons.usual } } },
    baseline: { kind: 'text', text: old, label: '' },
  });
  expect(snapshot(cwd)).toEqual(before);
  return result;
}

test("a method's change of state becomes a pytest test in a new file", async () => {
  const version = (step: number) => `class Cart:\n def add(self, item):\n  self.count += item.size() * ${step}\n`;
  expect(await exported(version(1), version(2), 'Cart.add')).toMatchObject({
    ...{ outcome: 'offered', framework: 'pytest', createsFile: true },
    edit: {
      location: { file: 'test_shop.py' },
      after: expect.stringMatching(/Cart.__new__.*assert instance.count == /s),
    },
  });
});

test('a test goes into the unittest class, after its last method and before the main block', async () => {
  const tests =
    'import unittest\n\nclass T(unittest.TestCase):\n  def test_a(self):\n    if 1:\n      pass\n\nif __name__ == "__main__":\n  unittest.main()\n';
  const result = await exported("def f():\n raise KeyError('a')", 'def f():\n return 1', 'f', {
    'tests/test_shop.py': tests,
  });
  expect(result.outcome === 'offered' && applyEdit(tests, result.edit)).toBe(
    tests
      .replace('unittest\n', 'unittest\nfrom shop import f\n')
      .replace(
        'pass\n',
        'pass\n\n  def test_f_keeps_its_behaviour(self):\n    with self.assertRaises(KeyError):\n      f()\n',
      ),
  );
});

test('a call to an argument is checked on a mock', async () => {
  const result = await exported('def f(a):\n a.send(1)', 'def f(a):\n a.send(2)', 'f');
  expect(result).toMatchObject({ code: expect.stringContaining('assert a.send.call_args_list == [call(1)]') });
});

test.each([
  ['passes on the new code too', 'def f():\n return 1', 'def f():\n return 1.0'],
  ['even on the old code', 'import absent_package\ndef f():\n return 1', 'import absent_package\ndef f():\n return 2'],
  ['not among the function', 'def f():\n notify(1)', 'def f():\n notify(2)'],
])('no test is offered, and the reason is given: %s', async (reason, old, now) => {
  expect(await exported(old, now, 'f')).toEqual({ outcome: 'declined', reason: expect.stringContaining(reason) });
});
