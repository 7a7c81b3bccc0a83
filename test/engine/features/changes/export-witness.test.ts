import { expect, test } from 'vitest';
import { exportWitness } from '../../../../engine/features/changes/export-witness';
import { applyEdit } from '../../../../engine/workspace/line-edits';
import { nodeProject } from '../../../support/node-projects';
import { type Files, makeProject, pythons, snapshot } from '../../../support/project';

async function exported(old: string, now: string, name: string, files: Files = {}) {
  const cwd = makeProject({ 'shop.py': now, 'pytest.ini': '[pytest]\n', ...files });
  const before = snapshot(cwd);
  const result = await exportWitness({
    cwd,
    file: 'shop.py',
    function: name,
    overrides: { python: { interpreter: pythons.usual } },
    baseline: { kind: 'text', text: old, label: '' },
  });
  expect(snapshot(cwd)).toEqual(before);
  return result;
}

test("a method's change of state becomes a pytest test in a new file", async () => {
  const version = (step: number) => `class Cart:\n def add(self, item):\n  self.count += item.size() * ${step}\n`;
  expect(await exported(version(1), version(2), 'Cart.add')).toMatchObject({
    outcome: 'offered',
    framework: 'pytest',
    createsFile: true,
    edit: {
      location: { file: 'test_shop.py' },
      after: expect.stringMatching(/cart = Cart.*assert cart.count == /s),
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

test('a test that its file has already is not offered again, nor is an import that stands below other code', async () => {
  const versions = ['def f():\n return 1', 'def f():\n return 2', 'f'] as const;
  const tests = 'import sys\nsys.path.append(".")\nfrom shop import f\n';
  const first = await exported(...versions, { 'test_shop.py': tests });
  const once = (first.outcome === 'offered' && applyEdit(tests, first.edit)) || '';
  expect(once.match(/import f/g)).toHaveLength(1);
  expect(await exported(...versions, { 'test_shop.py': once })).toEqual({
    outcome: 'declined',
    reason: expect.stringContaining('test_shop.py already has this test: test_f_keeps_its_behaviour.'),
  });
});

test('a call to an argument is checked on a mock', async () => {
  const result = await exported('def f(a):\n a.send(1)', 'def f(a):\n a.send(2)', 'f');
  expect(result).toMatchObject({ code: expect.stringContaining('assert a.mock_calls == [call.send(1)]') });
});

test.each([
  ['a type that == cannot tell apart', 'def f():\n return 1', 'def f():\n return 1.0', "assert repr(f()) == '1'"],
  [
    'a level of logging',
    'import logging\ndef f():\n logging.info("a")',
    'import logging\ndef f():\n logging.error("a")',
    "== [('INFO', 'a')]",
  ],
  [
    'a process',
    'import subprocess\ndef f():\n subprocess.run(["a"])',
    'import subprocess\ndef f():\n subprocess.run(["b"])',
    'with patch("subprocess.run", subprocess_run):',
  ],
  [
    'a result beside a random id',
    'import uuid\ndef f():\n return [uuid.uuid4().hex, 1]',
    'import uuid\ndef f():\n return [uuid.uuid4().hex, 2]',
    'assert f()[1] == 1',
  ],
  [
    'a date, where the module imports its class',
    'from datetime import datetime\ndef f(at: datetime):\n return at.hour',
    'from datetime import datetime\ndef f(at: datetime):\n return at.hour + 1',
    'assert f(datetime(',
  ],
  [
    'what is written to a file in a folder',
    'from pathlib import Path\ndef f(path: Path):\n path.write_text("a")',
    'from pathlib import Path\ndef f(path: Path):\n path.write_text("b")',
    ".read_text() == 'a'",
  ],
])('%s becomes a test', async (_, old, now, line) => {
  expect(await exported(old, now, 'f')).toMatchObject({ code: expect.stringContaining(line) });
});

test('a function that was renamed is called by its new name', async () => {
  expect(await exported('def f():\n return 1', 'def g():\n return 2', 'g')).toMatchObject({
    code: expect.stringContaining('assert g() == 1'),
  });
});

test('a recorded witness becomes a test beside the one that reached it, with its fixture and the varied input', async () => {
  const version = (operator: string) =>
    `def large(db, least):\n return [n for n, in db.execute("select n from t").fetchall() if n ${operator} least]\n`;
  const tests = `
    import sqlite3, pytest, shop

    @pytest.fixture
    def db():
        db = sqlite3.connect(":memory:")
        db.executescript("create table t (n int); insert into t values (731)")
        return db

    def test_large(db):
        assert shop.large(db, 5) == [731]`;
  const result = await exported(version('>='), version('>'), 'large', { 'test_shop.py': tests });
  expect(result).toMatchObject({
    code: 'def test_large_keeps_its_behaviour(db):\n    assert shop.large(db, 731) == [731]',
  });
});

test.each([
  ['jest', 'jest'],
  ['vitest', 'vi'],
])(
  'a repository that rejects becomes a mock that rejects, in a %s project with no test yet',
  async (runner, mocker) => {
    const version = (wait: string) =>
      [
        `${runner === 'jest' ? 'exports.list =' : 'export'} async function list(repo) {`,
        '  try {',
        `    return ${wait}repo.all().then((rows) => rows);`,
        '  } catch {',
        '    return [];',
        '  }',
        '};',
        '',
      ].join('\n');
    const cwd = nodeProject({ devDependencies: { [runner]: '*' } }, { 'shop.js': version('') });
    const baseline = { kind: 'text', text: version('await '), label: '' } as const;
    expect(await exportWitness({ cwd, file: 'shop.js', function: 'list', baseline })).toMatchObject({
      code: expect.stringMatching(
        new RegExp(
          mocker + /\.fn\(async \(\) => \{ throw .*expect\(await list\(repo\)\)\.toStrictEqual\(\[\]\)/.source,
          's',
        ),
      ),
    });
  },
);

test("a hook's lost cleanup becomes a test that mounts and unmounts it", async () => {
  const version = (cleanup: string) =>
    [
      "import { useEffect } from 'react';",
      'export function useResize(f) {',
      '  useEffect(() => {',
      "    window.addEventListener('resize', f);",
      `    ${cleanup}`,
      '  }, [f]);',
      '}',
      '',
    ].join('\n');
  const files = { 'hook.js': version(''), 'vitest.config.mjs': "export default { test: { environment: 'jsdom' } };" };
  const cwd = nodeProject({ type: 'module', devDependencies: { vitest: '*' } }, files);
  const baseline = {
    kind: 'text',
    text: version("return () => window.removeEventListener('resize', f);"),
    label: '',
  } as const;
  expect(await exportWitness({ cwd, file: 'hook.js', function: 'useResize', baseline })).toMatchObject({
    code: expect.stringMatching(/renderHook\(.*view\.unmount\(\);\s+expect\(removeEventListener\.mock\.calls/s),
  });
});

test('a request is answered with a response', async () => {
  const version = (path: string) => `exports.status = async () => (await fetch('/${path}')).status;\n`;
  const cwd = makeProject({ 'package.json': '{}', 'shop.js': version('b') });
  const baseline = { kind: 'text', text: version('a'), label: '' } as const;
  expect(await exportWitness({ cwd, file: 'shop.js', function: 'status', baseline })).toMatchObject({
    code: expect.stringMatching(/new Response\(.*\[\['\/a'\]\]/s),
  });
});

test.each([
  [
    'an input for a schema',
    'Item',
    "const { z } = require('zod');\nconst Item = z.object({ name: z.string().min(«1¦2») });",
    /const input = \{ name: /,
  ],
  [
    'a synchronous write',
    'Item',
    "const fs = require('node:fs');\nconst Item = (file) => fs.«append¦write»FileSync(file, 'a');",
    /'appendFileSync'/,
  ],
  [
    'an event',
    'Item.add',
    "const { EventEmitter } = require('node:events');\nclass Item extends EventEmitter {\n  add() { this.emit('added', «1¦2»); }\n}",
    /\[\['added', 1\]\]/,
  ],
])('%s is written into the test', async (_, name, source, code) => {
  const [text = '', now = ''] = ['$1', '$2'].map(
    (side) => `${source.replace(/«(.*?)¦(.*?)»/, side)}\nmodule.exports = { Item };\n`,
  );
  const cwd = nodeProject({}, { 'shop.js': now });
  const baseline = { kind: 'text', text, label: '' } as const;
  expect(await exportWitness({ cwd, file: 'shop.js', function: name, baseline })).toMatchObject({
    code: expect.stringMatching(code),
  });
});

test('what is not exported is tested through its caller', async () => {
  const version = (count: number) =>
    `const cut = (name) => name.slice(0, ${count});\nexports.badge = (name) => cut(String(name));\n`;
  const cwd = makeProject({ 'package.json': '{}', 'shop.js': version(1) });
  const baseline = { kind: 'text', text: version(2), label: '' } as const;
  expect(await exportWitness({ cwd, file: 'shop.js', function: 'cut', baseline })).toMatchObject({
    code: expect.stringContaining('assert.deepStrictEqual(badge('),
  });
});

test.each([
  ['even on the old code', 'import absent_package\ndef f():\n return 1', 'import absent_package\ndef f():\n return 2'],
  ['the old code raises NameError', 'def f():\n notify(1)', 'def f():\n notify(2)'],
])('no test is offered, and the reason is given: %s', async (reason, old, now) => {
  expect(await exported(old, now, 'f')).toEqual({ outcome: 'declined', reason: expect.stringContaining(reason) });
});
