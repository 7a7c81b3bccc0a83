import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runReportSchema } from '../../engine/reports/run';
import { checkout, copyExample, makeProject, pythons, snapshot } from '../support/project';

const cli = join(checkout, 'dist', 'cli.js');
const env = { ...process.env, INQUEST_MODEL: '' };
const inquest = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [cli, 'run', ...args, '--python', pythons.bare], { cwd, env, encoding: 'utf8' });

test("every line of the example's function completes, and no file changes", () => {
  const cwd = copyExample('python-fragments');
  const before = snapshot(cwd);
  const { status, stdout } = inquest(cwd, 'orders.py', '--lines', '17-30', '--json');
  const { coverage } = runReportSchema.parse(JSON.parse(stdout));
  expect([status, coverage.executed.length]).toEqual([0, 13]);
  expect(coverage.executed).toEqual(coverage.executable);
  expect(snapshot(cwd)).toEqual(before);
});

test('people see pins, output and the exception, with no escape code, and the status is 0', () => {
  const cwd = makeProject({ 'a.py': 'print(get(n=1), "\\x1b[2J\\x08")\n1 / 0\n' });
  const { status, stdout } = inquest(cwd, 'a.py', '--pin', "get(n=1)='a=b'");
  expect(stdout).toMatch(
    /✓ 1 .*✗ 2 .*raised ZeroDivisionError on line 2.*get\(n=1\) = 'a=b' {2}\(pinned\).*Output\n +a=b/s,
  );
  expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  expect(status).toBe(0);
});

test('a syntax error, or a mistake in the arguments, is status 2', () => {
  const cwd = makeProject({ 'a.py': 'x = 1\nx +\n' });
  expect(inquest(cwd, 'a.py')).toMatchObject({ status: 2, stdout: expect.stringContaining('a.py:2') });
  expect(inquest(cwd, 'a.py', '--lines', '3-1').status).toBe(2);
  expect(inquest(cwd, 'a.py', '--pin', 'x').status).toBe(2);
});
