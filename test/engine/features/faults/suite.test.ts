import { expect, onTestFinished, test } from 'vitest';
import { callTool } from '../../../../engine/agent/call-tool';
import { RunnerPool } from '../../../../engine/experiments/runner-pool';
import { explainPath } from '../../../../engine/features/faults/explain-path';
import { clampProject, explain } from '../../../support/explain';
import { commitAll, makeProject, pythons, writeFiles } from '../../../support/project';

const checks = (...lines: string[]) =>
  `from shop import *\n${lines.map((line, index) => `\ndef test_${index}():\n    assert ${line}\n`).join('')}`;

test('failures are grouped by cause across files, and every suspect is reached by its whole group', async () => {
  const root = makeProject({
    'shop.py': `
      def area(w, h):
          return w + h

      def paint(w, h):
          return area(w, h) * 3

      def name(user):
          return user["nam"]`,
    'test_a.py': checks('area(3, 4) == 12', 'area(2, 2) == 4', 'name({"name": "a"})'),
    'test_b.py': checks('paint(1, 5) == 15', 'area(5, 6) == 30', 'name({"name": "b"})'),
    'test_c.py': 'def test_broken(:\n',
  });
  const report = await explain(root, '.');
  expect(report.explanation).toMatch(/^6 failures, 3 causes\./);
  expect(report.causes?.map(({ tests, suspects }) => [tests.length, suspects.map(({ name }) => name)])).toEqual([
    [3, ['area']],
    [2, ['name']],
    [1, []],
  ]);
  expect(report.causes?.[2]?.explanation).toContain('syntax error at test_c.py:1');
  expect(report).toMatchObject({
    outcome: 'failed',
    rerun: expect.arrayContaining(['.']),
    suspects: [{ confirmed: true }],
  });
});

test("an agent learns that one edit broke a JavaScript suite's files, which run side by side", async () => {
  const source = (rate: number) =>
    `const RATE = ${rate};\nexports.net = (n) => n * RATE;\nexports.tax = (n) => n / RATE;\n`;
  const check = (call: string, value: number) =>
    `require('node:test')('works', () => require('assert').equal(require('./rate').${call}, ${value}));\n`;
  const cwd = makeProject({
    'package.json': '{}',
    'rate.js': source(2),
    'a.test.js': check('net(3)', 6),
    'b.test.js': check('tax(8)', 4),
    'c.test.js': check('net(0)', 0),
    'd.test.js': check('tax(0)', 0),
  });
  commitAll(cwd);
  writeFiles(cwd, { 'rate.js': source(5) });
  const { text, data } = await callTool('inquest_explain_failing_test', {}, { cwd });
  expect(text).toMatch(/^2 failures, one cause\..*uncommitted change.*1\. RATE \(confirmed/s);
  expect(data?.causes).toMatchObject([{ tests: [{}, {}], suspects: [{ name: 'RATE' }] }]);
});

test('a suite that passes says so, and a folder with no tests is not run', async () => {
  const root = makeProject({ 'test_it.py': 'def test_it():\n    pass\n', 'empty/notes.txt': '' });
  expect(await explain(root, '.')).toMatchObject({ outcome: 'passed', causes: [] });
  expect(await explain(root, 'empty')).toMatchObject({ outcome: 'not-run', problem: { code: 'no-tests' } });
});

test('a warm runner gives the same answer, and is dropped when a file changes', async () => {
  const pool = new RunnerPool();
  onTestFinished(() => pool.close());
  const cwd = makeProject(clampProject);
  const overrides = {
    python: { interpreter: pythons.usual },
    budgets: { neighbourSeconds: 60, experimentSeconds: 120 },
  };
  const ask = () => explainPath({ cwd, file: 'test_limits.py', overrides }, { pool });
  const cold = await ask();
  expect(cold.suspects[0]?.confirmed).toBe(true);
  expect(await ask()).toEqual(cold);
  writeFiles(cwd, { 'limits.py': 'def clamp(value, low, high):\n    return min(low, min(value, high))\n' });
  expect((await ask()).suspects[0]?.fix?.edit.after).toBe('    return max(low, min(value, high))');
});
