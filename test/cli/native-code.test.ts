import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkout, commitAll, type Files, makeProject, pythons, snapshot, writeFiles } from '../support/project';
import { startService } from '../support/service';

/** Runs a command on a Linux with no working bubblewrap, and checks that no file has changed. */
async function inquest(hasLandlock: boolean, cwd: string, ...args: string[]) {
  const bin = makeProject({ bwrap: '#!/bin/sh\nexit 1\n' });
  chmodSync(join(bin, 'bwrap'), 0o755);
  const env = { ...process.env, INQUEST_MODEL: '', PATH: `${bin}${delimiter}${process.env.PATH}` };
  const [command = '', ...line] = [
    ...(hasLandlock ? [] : [pythons.bare, join(checkout, 'test', 'support', 'without_landlock.py')]),
    process.execPath,
    join(checkout, 'dist', 'cli.js'),
    ...args,
    '--json',
    '--python',
    pythons.applications,
  ];
  const before = snapshot(cwd);
  const stdout = await new Promise<string>((resolve) =>
    execFile(command, line, { cwd, env }, (_, out) => resolve(out)),
  );
  expect(snapshot(cwd)).toEqual(before);
  return JSON.parse(stdout);
}

const withData = (files: Files) => makeProject({ 'sales.parquet': 'the real sales', ...files });
const cure = /run native code in \w+.*Landlock.*bubblewrap/;
const exporting = (factor: string) => `
  from pathlib import Path
  import pandas as pd

  def export(count: int) -> int:
      """Saves the sales.

      Returns:
          A positive number.
      """
      pd.DataFrame({"n": [count]}).to_parquet(Path(__file__).with_name("sales.parquet"))
      return abs(${factor}) + 1`;

describe.runIf(process.platform === 'linux').each([
  ['Landlock alone', true],
  ['no sandbox', false],
])('with %s', (_, hasLandlock) => {
  test('a fragment does not replace a file through pyarrow', async () => {
    const cwd = withData({ 'a.py': 'import pandas as pd\npd.DataFrame({"n": [1]}).to_parquet("sales.parquet")\n' });
    const report = await inquest(hasLandlock, cwd, 'run', 'a.py');
    if (hasLandlock) expect(report).toMatchObject({ sandbox: 'landlock', runs: [{ exception: { line: 2 } }] });
    else expect(`${report.outcome}: ${report.problem.cause} ${report.problem.cure}`).toMatch(cure);
  });

  test('a verdict and an assertion say that they have no answer, and the function beside them gets one', async () => {
    const total = (sum: string) => `\n\n  def total(a: int) -> int:\n      return int(pd.Series([a, 1]).${sum}())`;
    const cwd = withData({ 'job.py': exporting('count * 2') + total('sum') });
    commitAll(cwd);
    writeFiles(cwd, { 'job.py': exporting('2 * count') + total('max') });
    const { functions } = await inquest(hasLandlock, cwd, 'check');
    expect(functions).toMatchObject([{ verdict: 'inconclusive' }, { verdict: 'changed' }]);
    const oracles = JSON.stringify(await inquest(hasLandlock, cwd, 'oracles', 'job.py', '--verify'));
    expect(oracles).toContain('"status":"unchecked"');
    if (!hasLandlock)
      expect([functions[0].reason, oracles]).toEqual([expect.stringMatching(cure), expect.stringMatching(cure)]);
  });

  test("a database's own driver reaches no server", async () => {
    const server = await startService();
    const code = `from psycopg2._psycopg import _connect\n_connect("host=127.0.0.1 port=${server.port}")\n`;
    const report = await inquest(hasLandlock, makeProject({ 'a.py': code }), 'run', 'a.py');
    if (hasLandlock) expect(report.runs[0].exception.message).toMatch(/Connection refused/);
    else expect(report.problem.code).toBe('native-code');
    expect(server.visits).toBe(0);
  });

  test('an edit that leads to a native write is not carried out', async () => {
    const cwd = withData({
      'job.py': `
        import pandas as pd

        def publish(count):
            if count > 1:
                pd.DataFrame({"n": [count]}).to_parquet("sales.parquet")
                return True
            return False`,
      'test_job.py':
        'from job import publish\ndef test_one(): assert publish(1)\ndef test_none(): assert not publish(0)\n',
      'inquest.json': '{ "budgets": { "experimentSeconds": 120 } }',
    });
    const { experiments, hypotheses } = await inquest(hasLandlock, cwd, 'explain', 'test_job.py');
    expect(experiments.sandbox).toBe(hasLandlock ? 'landlock' : 'none');
    expect(experiments.tried).toBeGreaterThan(0);
    expect(cure.test(hypotheses[0].confirmation)).toBe(!hasLandlock);
  });
});

test.runIf(process.platform === 'linux')('with no sandbox, code works in a copy of the project', async () => {
  const code =
    'import os\nprint(open("data/a.txt").read(), os.getcwd(), os.stat("data/a.txt").st_ino == os.stat(os.path.dirname(__file__) + "/data/a.txt").st_ino)\n';
  const cwd = makeProject({ 'a.py': code, 'data/a.txt': 'read' });
  expect((await inquest(false, cwd, 'run', 'a.py')).runs[0].output).toBe(`read ${cwd} False\n`);
});

test.runIf(process.platform === 'linux')('the doctor says why each sandbox failed, and the cure', async () => {
  expect((await inquest(false, makeProject({}), 'doctor')).checks.at(-1)).toMatchObject({
    status: 'missing',
    detail: expect.stringMatching(/bubblewrap: .*; landlock: .*ENOSYS/),
    cure: expect.stringContaining('Landlock'),
  });
});
