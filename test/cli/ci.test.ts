import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import type { Log } from 'sarif';
import { expect, test } from 'vitest';
import { hasJava } from '../support/java';
import { checkout, commitAll, copyExample, makeProject, pythons, writeFiles } from '../support/project';

const validate = addFormats(new Ajv({ unicodeRegExp: false, strict: false })).compile<Log>(schema);

function inquest(cwd: string, ...args: string[]) {
  const file = join(makeProject({}), 'new folder', 'out.sarif');
  const python = args[0] === 'clones' ? [] : ['--python', pythons.bare];
  const line = [join(checkout, 'dist', 'cli.js'), ...args, ...python, '--sarif', file];
  const { status, stdout } = spawnSync(process.execPath, line, { cwd, encoding: 'utf8' });
  const log: Log = JSON.parse(readFileSync(file, 'utf8'));
  expect(validate(log) || validate.errors).toBe(true);
  const [run] = log.runs;
  const places = run?.results?.map(({ ruleId, locations }) => {
    const { artifactLocation, region } = locations?.[0]?.physicalLocation ?? {};
    return `${ruleId} ${artifactLocation?.uri}:${region?.startLine}`;
  });
  return { status, stdout, run, places };
}

const version = (step: number) => `def f(n: int):\n    return n + ${step}\n`;

test('the shards of a branch cover each file once, with paths from the top of the repository', () => {
  const names = ['a.py', 'b.py', 'größe 1.py'];
  const files = (step: number) => Object.fromEntries(names.map((name) => [`src/${name}`, version(step)]));
  const root = makeProject({ ...files(1), 'src/other.py': version(1) });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root });
  commitAll(root);
  git('branch', 'work');
  git('branch', '-m', 'trunk');
  writeFiles(root, { 'src/other.py': version(5) });
  commitAll(root);
  git('checkout', '-q', 'work');
  writeFiles(root, files(2));
  commitAll(root);

  const shards = ['1/2', '2/2'].map((shard) =>
    inquest(join(root, 'src'), 'check', '--base=trunk...', '--shard', shard),
  );
  expect(shards.map(({ status, places }) => [status, places])).toEqual([
    [1, ['behaviour-changed src/a.py:2', 'behaviour-changed src/gr%C3%B6%C3%9Fe%201.py:2']],
    [1, ['behaviour-changed src/b.py:2']],
  ]);
  expect(shards.map(({ run }) => run?.automationDetails?.id)).toEqual(['inquest/check-1/', 'inquest/check-2/']);
  expect(inquest(root, 'check', '--base=trunk...', '--shard', '5/5')).toMatchObject({ status: 0, places: [] });
});

test('a job that could not be done is no clean log', () => {
  const { status, run } = inquest(makeProject({ 'a.py': version(1) }), 'check');
  expect([status, run?.invocations?.[0]?.executionSuccessful]).toEqual([2, false]);
  expect(run?.invocations?.[0]?.toolExecutionNotifications?.[0]?.message.text).toContain('not in a git repository');
});

test.runIf(hasJava)('a change to a Java method is a finding at its line', () => {
  const root = makeProject({ 'A.java': 'class A {\n  int f() { return 1; }\n}\n' });
  commitAll(root);
  writeFiles(root, { 'A.java': 'class A {\n  int f() { return 2; }\n}\n' });
  expect(inquest(root, 'check')).toMatchObject({ status: 1, places: [expect.stringMatching(/ A\.java:2$/)] });
});

test('a contradicted doc comment is a finding, in the shard that has its file', () => {
  const source = 'def f(n: int):\n    """\n    Raises:\n        ValueError: if n is negative.\n    """\n    return n\n';
  const root = makeProject({ 'a.py': source, 'b.py': source });
  const { status, places, stdout } = inquest(root, 'oracles', '.', '--verify', '--json', '--shard', '2/2');
  expect([status, places, JSON.parse(stdout).kind]).toEqual([1, ['documentation-contradicted b.py:1'], 'oracles']);
});

test('against a base, only the new clone is a finding', () => {
  const root = copyExample('clones');
  commitAll(root);
  expect(inquest(root, 'clones', '--base', 'HEAD')).toMatchObject({ status: 0, places: [] });
  writeFiles(root, { 'web/copy.ts': readFileSync(join(root, 'web', 'orders.ts')) });
  const { status, places } = inquest(root, 'clones', '--base', 'HEAD');
  expect([status, new Set(places?.map((place) => place.split(':')[0]))]).toEqual([1, new Set(['clone web/copy.ts'])]);
  const shards = ['1/2', '2/2'].flatMap((shard) => inquest(root, 'clones', '--shard', shard).places ?? []);
  expect(shards.sort()).toEqual(inquest(root, 'clones').places?.sort());
});

test.each(['0/2', '3/2', 'half'])('--shard %s is refused', (shard) => {
  const { status, stderr } = spawnSync(process.execPath, [join(checkout, 'dist', 'cli.js'), 'check', '--shard', shard]);
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('as in 2/4')]);
});
