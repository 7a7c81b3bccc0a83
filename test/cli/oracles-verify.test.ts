import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { oraclesReportSchema } from '../../engine/reports/oracles';
import { checkout, copyExample, makeProject, pythons, snapshot, writeFiles } from '../support/project';

const oracles = (cwd: string, ...args: string[]) =>
  spawnSync(process.execPath, [join(checkout, 'dist', 'cli.js'), 'oracles', ...args], { cwd, encoding: 'utf8' });

describe('inquest oracles --verify', () => {
  it('exits with 1 for a contradiction, until that assertion is dismissed', () => {
    const cwd = copyExample('assertions/python', 'prêts à voir');
    const before = snapshot(cwd);
    const verify = ['.', '--verify', '--python', pythons.usual];
    const { status, stdout } = oracles(cwd, ...verify);
    expect(status).toBe(1);
    expect(stdout).toMatch(/contradicts its documentation\s+average_loan\(\[]\)\s+raised ZeroDivisionError/);
    expect(snapshot(cwd)).toEqual(before);

    const after = oracles(cwd, ...verify, '--json', '--dismiss', /--dismiss (\w+)/.exec(stdout)?.[1] ?? '');
    const { functions } = oraclesReportSchema.parse(JSON.parse(after.stdout));
    expect(after.status).toBe(0);
    expect(new Set(functions.flatMap((each) => each.oracles.map((oracle) => oracle.status)))).toEqual(
      new Set(['holds']),
    );
  });

  it('does not blame the code for bounds between which no result could lie', () => {
    const picks = (name: string, value: string) =>
      `/** @returns a number between min (inclusive) and max (exclusive) */
      export function ${name}(min: number, max: number): number { return ${value}; }\n`;
    const cwd = makeProject({ 'pick.ts': picks('lowest', 'min') + picks('highest', 'min > 0 ? min : max') });
    const { functions } = oraclesReportSchema.parse(JSON.parse(oracles(cwd, '.', '--verify', '--json').stdout));
    expect(functions.map((each) => each.oracles[0]?.status)).toEqual(['holds', 'violated']);
  });

  it('exits with 2 when nothing of one language can be run', () => {
    const cwd = copyExample('assertions/python');
    writeFiles(cwd, { 'one.ts': '/** @returns a positive number */\nexport function one(): number { return 1; }' });
    const { status, stdout } = oracles(cwd, '.', '--verify', '--python', 'no/python');
    expect([status, stdout]).toEqual([2, expect.stringContaining('pass --python')]);
  });
});
