import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkReportSchema } from '../../engine/reports/check';
import { checkout, commitAll, copyExample, makeProject, pythons, writeFiles } from '../support/project';

const cli = join(checkout, 'dist', 'cli.js');
const inquest = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [cli, 'check', ...args, '--python', pythons.bare], { cwd, encoding: 'utf8' });

test("the example's slip is found, with a test, and its sound refactoring passes", () => {
  const cwd = copyExample('python-refactoring');
  const { status, stdout } = inquest(cwd, '--old', 'retries_before.py', '--new', 'retries.py', '--emit-test');
  expect(stdout).toMatch(/✗ retry_limit.*meta = {'max_retries': 0}.*Old +returns 0.*New +returns 2/s);
  expect(stdout).toMatch(/self.assertEqual\(retry_limit\({'max_retries': 0}\), 0\).*✓ delays.*likely preserved/s);
  expect(status).toBe(1);
});

test('inconclusive is status 0, or 1 with --strict, and what cannot be checked is 2', () => {
  const cwd = makeProject({ 'a.py': 'print(1)\n' });
  commitAll(cwd);
  writeFiles(cwd, { 'a.py': 'print(2)\n' });
  const { status, stdout } = inquest(cwd, '--json');
  expect([status, checkReportSchema.parse(JSON.parse(stdout)).verdict]).toEqual([0, 'inconclusive']);
  expect(inquest(cwd, '--strict').status).toBe(1);
  expect(inquest(cwd, '--base', 'nowhere').status).toBe(2);
  expect(inquest(cwd, '--old', 'a.py').status).toBe(2);
});
