import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { clampProject, explain, namesOf, noExperiments } from '../../../support/explain';
import { commitAll, dedent, makeProject, pythons, pythonVersions, writeFiles } from '../../../support/project';

const budgets = noExperiments;

test.each(['test_table.py', 'table.py'])(
  'a fault in a fixture that an earlier test set up is found, from %s',
  async (file) => {
    const root = makeProject({
      'table.py': 'def build():\n    return {"size": 2 + 5}\n',
      'test_table.py': `
      import pytest
      from table import build

      @pytest.fixture(scope="module")
      def table():
          return build()

      def test_keys(table):
          assert "size" in table

      def test_size(table):
          assert table["size"] == 10`,
    });
    expect(await explain(root, file, { budgets })).toMatchObject({ outcome: 'failed', suspects: [{ name: 'build' }] });
  },
);

test.each(pythonVersions)('mocks of os and of the clock do not reach the probe on the %s Python', async (version) => {
  const root = makeProject({
    'paths.py': 'import os\n\ndef inside(name):\n    return os.path.join("top", name)\n',
    'test_paths.py': `
      import sys, time
      from unittest.mock import patch
      from paths import inside

      def test_inside(monkeypatch):
          # As freezegun does, in every module that has imported the clock by name.
          for module in [each for each in sys.modules.values() if type(each) is type(sys) and vars(each).get("monotonic") is time.monotonic]:
              monkeypatch.setattr(module, "monotonic", lambda: 2e9)
          time.sleep(0.1)
          with patch("os.path.join", return_value="x") as join, patch("os.stat"), patch("os.lstat"):
              assert (inside("a"), join.call_count) == ("y", 1)`,
  });
  const report = await explain(root, 'test_paths.py', { python: pythons[version], budgets });
  expect(report).toMatchObject({ outcome: 'failed', suspects: [{ name: 'inside' }], notes: [] });
  expect(report.failure?.message).toContain("('x', 1) == ('y', 1)");
});

test('an edit is not confirmed when none of its neighbours can run in containment', async () => {
  const marker = JSON.stringify(join(makeProject({}), 'marker'));
  const root = makeProject({
    'limits.py': clampProject['limits.py'],
    'test_limits.py':
      `from limits import clamp\n\ndef test_writes():\n    open(${marker}, "w").close()\n    assert clamp(12, 0, 9) == 0\n\n` +
      'def test_above():\n    assert clamp(11, 0, 9) == 9\n',
  });
  const report = await explain(root, 'test_limits.py');
  expect(report.suspects[0]?.confirmed).toBe(false);
  expect(report.hypotheses[0]?.confirmation).toContain('cannot run in containment');
});

test('the shell wins over .env, the report names the file, and no part of a long secret shows', async () => {
  vi.stubEnv('SHOP_DB', 'test.db');
  const token = Array.from({ length: 90 }, (_, index) => `t${index}`).join('');
  const root = makeProject({
    '.env': `SHOP_DB=live.db\nAPI_TOKEN=${token}\n`,
    'client.py': 'def connect(database, token):\n    return token\n',
    'test_client.py':
      'import os\nfrom client import connect\n\ndef test_it():\n    assert connect(os.environ["SHOP_DB"], os.environ["API_TOKEN"]) == "x"\n',
  });
  const report = await explain(root, 'test_client.py', { budgets }).finally(vi.unstubAllEnvs);
  expect(report.suspects[0]?.calls[0]?.arguments.map(({ value }) => value)).toEqual(["'test.db'", "'[secret]…"]);
  expect(report.environment?.envFile).toBe('.env');
  expect(JSON.stringify(report)).not.toMatch(/t0t1t2|t87t88t89/);
});

test('with separate failures, the story keeps each test with its own suspect and values', async () => {
  const root = makeProject({
    'both.py': 'def name(user):\n    return user["nam"]\n\ndef area(w, h):\n    return w + h\n',
    'test_both.py': [
      'from both import *',
      '',
      'def test_name():',
      '    assert name({"name": "a"})',
      '',
      'def test_area():',
      '    assert area(3, 4) == 12',
      '',
      'def test_square():',
      '    assert area(2, 2) == 4',
      '',
    ].join('\n'),
  });
  const report = await explain(root, 'test_both.py');
  expect(report.explanation).toMatch(/^test_area fails.*points to `area`.*and test_area passes/);
  expect(report.hypotheses.map(({ what }) => what)).toEqual([
    expect.stringContaining('area(w=3, h=4)'),
    expect.stringContaining('KeyError'),
  ]);
});

test('the values shown are those of the call that ran the faulty line', async () => {
  const tests = dedent(clampProject['test_limits.py']).replace(
    'clamp(12, 0, 9) == 9',
    '[clamp(12, 0, 9), clamp(4, 0, 9)] == [9, 4]',
  );
  const report = await explain(makeProject({ ...clampProject, 'test_limits.py': tests }), 'test_limits.py');
  expect(report.hypotheses[0]?.what).toContain('value=12');
});

test('a test that needs an earlier one is told so, and confirms nothing', async () => {
  const root = makeProject({
    'store.py': 'items = []\n\ndef has(item):\n    return item in items\n',
    'test_store.py':
      'import store\n\ndef test_add():\n    store.items.append(1)\n\ndef test_has():\n    assert store.has(1)\n',
  });
  const report = await explain(root, 'test_store.py::test_has');
  expect(report).toMatchObject({ outcome: 'flaky', suspects: [{ confirmed: false }] });
  expect(report.explanation).toContain('fails alone, and passes after');
});

test('a source file is not taken for tests because of a name, and its doctests count', async () => {
  const root = makeProject({
    'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
    'calc.py': 'def double(n):\n    """\n    >>> double(5)\n    10\n    """\n    return n + 2\n',
    'net.py': 'def test_connection():\n    return False\n',
    'test_net.py': 'import net\n\ndef test_it():\n    assert net.test_connection()\n',
  });
  expect(await explain(root, 'calc.py')).toMatchObject({
    failure: { message: 'double(5) gave 7, not 10' },
    suspects: [{ name: 'double', fix: { edit: { after: '    return n * 2' } } }],
  });
  expect(namesOf(await explain(root, 'net.py', { budgets }))).toEqual(['test_connection']);
});

test('files that were only touched do not crowd out a real change', async () => {
  const others = Object.fromEntries(Array.from({ length: 250 }, (_, index) => [`a${index}.py`, '']));
  const root = makeProject({ ...others, ...clampProject });
  commitAll(root);
  for (const name of Object.keys(others)) utimesSync(join(root, name), 1, 1);
  writeFiles(root, { 'limits.py': clampProject['limits.py'].replace('return value', 'return None') });
  expect((await explain(root, 'test_limits.py::test_inside')).suspects[0]?.fix?.source).toBe('undo');
});

test('unittest loads a relative import in a folder with no __init__.py, from the folder that the settings name', async () => {
  const root = makeProject({
    'service/inquest.json': '{ "python": { "cwd": ".." } }',
    'service/sums.py': 'def one():\n    return 2\n',
    'service/test_sums.py':
      'import unittest\nfrom .sums import one\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        self.assertEqual(one(), 1)\n',
  });
  const report = await explain(root, 'service/test_sums.py', { python: pythons.bare, budgets });
  expect(report).toMatchObject({
    failure: { phase: 'call' },
    suspects: [{ name: 'one' }],
    environment: { folder: '.' },
  });
});

test.each([
  ['def test_it(tmp_pth):\n    pass\n', "fixture 'tmp_pth' not found"],
  ['import pytest\n\n@pytest.mark.xfail(strict=True)\ndef test_it():\n    pass\n', 'Remove the mark'],
])('a fault that pytest finds in the test is put on the test', async (text, reason) => {
  expect((await explain(makeProject({ 'test_it.py': text }), 'test_it.py')).testLooksWrong).toContain(reason);
});

test("a misspelt import within the project is a failure at import, and an untraced failure is not the test's fault", async () => {
  const root = makeProject({
    'pkg/__init__.py': 'from .utlis import x\n',
    'test_a.py': 'import pkg\n',
    'data.py': 'globals().update(PORT=81)\n',
    'test_b.py': 'import data\n\ndef test_it():\n    assert data.PORT == 80\n',
  });
  expect(await explain(root, 'test_a.py', { budgets })).toMatchObject({
    outcome: 'failed',
    suspects: [{ location: { file: 'pkg/__init__.py' } }],
  });
  const untraced = await explain(root, 'test_b.py');
  expect([untraced.testLooksWrong, untraced.explanation]).toEqual([
    undefined,
    expect.stringContaining('data that is set at import'),
  ]);
});
