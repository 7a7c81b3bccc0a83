import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { oraclesReportSchema } from '../../engine/reports/oracles';
import { checkout, makeProject } from '../support/project';

const env = { ...process.env, INQUEST_MODEL: '' };
const inquest = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [join(checkout, 'dist', 'cli.js'), 'oracles', ...args], { cwd, env, encoding: 'utf8' });

const files = {
  'src/take.py': `
    def take(items, size):
        """Take some.

        :raises ValueError: if items is empty
        :param size: how many, must be positive
        """

    def rest(items):
        """The others."""`,
  'src/node_modules/other.js': '/** @param {number} n must be positive */ function other(n) {}',
};

test("a folder gives one report, with each function's oracles in the comment's order", () => {
  const { status, stdout } = inquest(makeProject(files), 'src', '--json');
  expect(status).toBe(0);
  expect(oraclesReportSchema.parse(JSON.parse(stdout))).toMatchObject({
    read: { files: 1, functions: 2 },
    functions: [
      {
        name: 'take',
        location: { file: 'src/take.py', startLine: 1, endLine: 6 },
        oracles: [
          { kind: 'throws', exception: 'ValueError', expression: 'len(items) == 0', status: 'unchecked' },
          { kind: 'pre', assertion: 'assert size > 0', sentence: 'how many, must be positive' },
        ],
      },
    ],
  });
});

test('people see each assertion with its sentence', () => {
  const { stdout } = inquest(makeProject(files), 'src/take.py');
  expect(stdout).toMatch(/take +src\/take\.py:1.*size > 0.*"how many, must be positive".*2 assertions/s);
});

test('a missing file gives status 2 and a cure', () => {
  const { status, stdout } = inquest(makeProject(files), 'gone.py');
  expect([status, stdout]).toEqual([2, expect.stringContaining('Check its path.')]);
});
