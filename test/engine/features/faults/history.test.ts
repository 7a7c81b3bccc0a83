import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { lastPassing } from '../../../../engine/features/faults/history/bisect';
import { narrow } from '../../../../engine/features/faults/history/narrow';
import type { Ending } from '../../../../engine/features/faults/history/versions';
import { explain } from '../../../support/explain';
import { hasJava, looseProject } from '../../../support/java';
import { commitAll, type Files, makeProject, writeFiles } from '../../../support/project';

function commit(cwd: string, files: Files): string {
  writeFiles(cwd, files);
  commitAll(cwd);
  return execFileSync('git', ['rev-parse', 'HEAD'], { cwd, encoding: 'utf8' }).trim();
}

const paging = (start: string, title = 'text.title()') =>
  `def title(text):\n    return ${title}\n\n\ndef page(rows, number):\n    start = ${start}\n    return rows[start:start + 2]\n`;
const pageTest = 'import paging\n\ndef test_page():\n    assert paging.page([1, 2, 3, 4, 5], 2) == [3, 4]\n';

test('two runs do not part at the time of day', async () => {
  const source = (start: string) =>
    `from datetime import datetime\ndef page(rows, number):\n    began = datetime.now()\n    start = ${start}\n    return rows[start:start + 2]\n`;
  const root = makeProject({});
  commit(root, { 'paging.py': source('(number - 1) * 2'), 'test_paging.py': pageTest });
  writeFiles(root, { 'paging.py': source('number * 2') });
  expect((await explain(root, 'test_paging.py')).history?.parting).toMatchObject({ now: 'start = 4' });
});

test('finds the commit and its one hunk, with a test that is newer than the fault and needs newer code', async () => {
  const root = makeProject({});
  const base = commit(root, { 'paging.py': paging('(number - 1) * 2'), 'notes.txt': 'a\n' });
  const culprit = commit(root, { 'paging.py': paging('number * 2', 'text.upper()'), 'notes.txt': 'b\n' });
  commit(root, { 'paging.py': `SIZE = 2\n\n\n${paging('number * 2', 'text.upper()')}` });
  commit(root, { 'test_paging.py': pageTest.replace('import paging', 'import paging\nfrom paging import SIZE') });
  const report = await explain(root, 'test_paging.py');
  expect(report).toMatchObject({
    introducedBy: culprit,
    history: {
      passedAt: base,
      hunks: [{ file: 'paging.py', startLine: 9 }],
      parting: { function: 'page', location: { startLine: 9 }, now: 'start = 4', before: 'start = 2' },
    },
    suspects: [{ name: 'page', confirmed: true, fix: { edit: { after: '    start = (number - 1) * 2' } } }],
  });

  const budgets = { historySeconds: 0 };
  expect((await explain(root, 'test_paging.py', { budgets, base })).introducedBy).toBe(culprit);
  expect((await explain(root, 'test_paging.py', { budgets, base: 'nowhere' })).problem?.code).toBe('no-ref');
});

test('a change that calls a new function does not single out the caller', async () => {
  const root = makeProject({ 'test_paging.py': pageTest });
  commit(root, { 'paging.py': paging('(number - 1) * 2') });
  commit(root, { 'paging.py': `def offset(number):\n    return pow(number, 2)\n\n\n${paging('offset(number)')}` });
  const { suspects, introducedBy } = await explain(root, 'test_paging.py');
  expect(introducedBy).toBeDefined();
  expect(suspects.map(({ name, confirmed }) => `${name} ${confirmed}`).sort()).toEqual(['offset false', 'page false']);
});

test('an uncommitted edit to a fixture, or to one line of a data file, is the suspect', async () => {
  const fixture = (country: string) => `import pytest\n\n@pytest.fixture\ndef country():\n    return "${country}"\n`;
  const rates = (de: number, fr: number) => `{\n"FR": ${fr},\n"DE": ${de}\n}\n`;
  const root = makeProject({
    'tax.py': 'import json, pathlib\n\nRATES = json.loads(pathlib.Path("rates.json").read_text())\n',
    'test_tax.py': 'import tax\n\ndef test_rate(country):\n    assert tax.RATES[country] == 19\n',
  });
  commit(root, { 'conftest.py': fixture('DE'), 'rates.json': rates(19, 20) });
  writeFiles(root, { 'rates.json': rates(91, 21) });
  const data = await explain(root, 'test_tax.py');
  expect(data.suspects[0]).toMatchObject({
    kind: 'data',
    location: { file: 'rates.json', startLine: 3 },
    confirmed: true,
  });
  expect([data.suspects[0]?.fix?.edit.after, data.introducedBy]).toEqual(['"DE": 19', undefined]);
  writeFiles(root, { 'conftest.py': fixture('FR'), 'rates.json': rates(19, 21) });
  expect((await explain(root, 'test_tax.py')).suspects[0]).toMatchObject({
    name: 'country',
    kind: 'fixture',
    confirmed: true,
  });
});

test('in JavaScript, a committed edit to a file that is read by its path', async () => {
  const root = makeProject({
    'package.json': '{}',
    'limit.js':
      "exports.limit = () => Number(require('fs').readFileSync(__dirname + '/limit.cfg', 'utf8').split('=')[1]);\n",
    'limit.test.js': "require('node:test')('is ten', () => require('assert').equal(require('./limit').limit(), 10));\n",
  });
  commit(root, { 'limit.cfg': 'limit=10\n' });
  const culprit = commit(root, { 'limit.cfg': 'limit=70\n' });
  const report = await explain(root, 'limit.test.js');
  expect(report).toMatchObject({
    introducedBy: culprit,
    history: { parting: { now: 'returned 70', before: 'returned 10' } },
  });
  expect(report.suspects[0]).toMatchObject({ name: 'limit.cfg', confirmed: true });
});

test.runIf(hasJava)('in Java, a constant that the compiler copies into another class', async () => {
  const limits = (value: number) => `class Limits {\n  static final int ADULT = ${value};\n}\n`;
  const root = await looseProject({
    'Age.java': 'class Age {\n  static boolean isAdult(int age) {\n    return age >= Limits.ADULT;\n  }\n}\n',
    'AgeTest.java':
      'class AgeTest {\n  @org.junit.jupiter.api.Test\n  void adult() {\n    org.junit.jupiter.api.Assertions.assertTrue(Age.isAdult(18));\n  }\n}\n',
  });
  commit(root, { 'Limits.java': limits(18) });
  const culprit = commit(root, { 'Limits.java': limits(81) });
  const report = await explain(root, 'AgeTest.java');
  expect(report.introducedBy).toBe(culprit);
  expect(report.suspects[0]).toMatchObject({ name: 'Limits.ADULT', kind: 'value', confirmed: true });
});

describe('the searches', () => {
  const fails = (signature: string): Ending => ({ status: 'fails', type: 'AssertionError', signature });

  test('find a test that passed for a single commit, wherever that lies', async () => {
    for (let passing = 0; passing < 40; passing++) {
      let runs = 0;
      const endingAt = async (version: number): Promise<Ending> => {
        runs++;
        return version === passing ? { status: 'passes' } : fails(version < passing ? 'broken' : 'unborn');
      };
      expect(await lastPassing(60, fails('broken'), endingAt, () => true)).toEqual({
        version: passing,
        isNewest: true,
      });
      expect(runs).toBeLessThanOrEqual(11);
    }
  });

  test('narrow to the items that are needed, and to a part that passes if the budget ends', async () => {
    const items = Array.from({ length: 50 }, (_, index) => index);
    const passes = async (part: number[]) => [7, 31].every((needed) => part.includes(needed));
    expect(await narrow(items, passes, () => true)).toEqual([7, 31]);
    for (let budget = 0; budget < 20; budget++) {
      let left = budget;
      expect(await passes(await narrow(items, passes, () => left-- > 0))).toBe(true);
    }
  });
});
