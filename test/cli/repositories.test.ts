import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { committedTexts } from '../../engine/workspace/committed-texts';
import { Workspace } from '../../engine/workspace/workspace';
import { BaselineStore } from '../../extension/changes/baseline-store';
import { baselineFor } from '../../extension/changes/baselines';
import { SaveHistory } from '../../extension/changes/save-history';
import { takeCheckpoint } from '../../extension/worker/take-checkpoint';
import { checkout, commitAll, makeProject, pythons, snapshot, writeFiles } from '../support/project';

const version = (result: number) => `def f():\n    return ${result}\n`;
const settings = ['protocol.file.allow=always', 'user.name=Test', 'user.email=test@example.invalid'];
const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], { cwd, stdio: 'pipe' })
    .toString()
    .trim();

function inquest(cwd: string, args: string[], variables: NodeJS.ProcessEnv = {}) {
  const python = args[0] === 'clones' ? [] : ['--python', pythons.bare];
  const line = [join(checkout, 'dist', 'cli.js'), ...args, ...python, '--json'];
  const { status, stdout } = spawnSync(process.execPath, line, { cwd, env: { ...process.env, ...variables } });
  return { status, ...JSON.parse(String(stdout)) };
}

function committed(files: Record<string, string>, submodules: Record<string, string> = {}): string {
  const cwd = makeProject(files);
  commitAll(cwd);
  for (const [name, source] of Object.entries(submodules)) {
    git(cwd, 'submodule', 'add', source, name);
    git(cwd, 'submodule', 'update', '--init', '--recursive');
    commitAll(cwd);
  }
  return cwd;
}

/** `lib` is a submodule, and `lib/deep é` is one of that. */
const nested = () =>
  committed(
    { 'top.py': version(1) },
    { lib: committed({ 'a.py': version(1) }, { 'deep é': committed({ 'b.py': version(1) }) }) },
  );
const inner = 'lib/deep é/b.py';

/** Commits an edit in the innermost submodule, and moves the pointers to it up to so many levels. */
function commitInner(cwd: string, levels: number): void {
  writeFiles(cwd, { [inner]: version(2) });
  for (const folder of ['lib/deep é', 'lib', '.'].slice(0, levels + 1)) commitAll(join(cwd, folder));
}

const editorBaseline = (cwd: string, file: string, store = new BaselineStore(undefined, () => {})) =>
  baselineFor(join(cwd, file), 'now', store, new SaveHistory(), cwd);
const changed = (...files: string[]) => ({ status: 1, files: files.map((file) => ({ file, verdict: 'changed' })) });

describe('submodules', () => {
  test('edits inside them are judged, whatever git is told to ignore, and nothing is written', () => {
    const cwd = nested();
    expect(inquest(cwd, ['check'])).toMatchObject({ status: 0, files: [] });
    git(cwd, 'config', 'submodule.lib.ignore', 'all');
    writeFiles(cwd, { 'lib/a.py': version(2), [inner]: version(2) });
    const before = snapshot(cwd);
    // A commit hook is run with these.
    const hook = { GIT_DIR: join(cwd, '.git'), GIT_INDEX_FILE: join(cwd, '.git', 'index') };
    expect(inquest(cwd, ['check'], hook)).toMatchObject(changed('lib/a.py', inner));
    expect(snapshot(cwd)).toEqual(before);
    writeFiles(cwd, { 'inquest.json': '{ "ignore": ["lib/"] }' });
    expect(inquest(cwd, ['check'])).toMatchObject({ status: 0, files: [] });
  });

  test('a moved pointer is compared with the commit that the baseline pins', () => {
    const cwd = nested();
    commitInner(cwd, 0);
    for (const paths of [[], ['lib'], [inner]]) expect(inquest(cwd, ['check', ...paths])).toMatchObject(changed(inner));
    expect(inquest(join(cwd, 'lib', 'deep é'), ['check'])).toMatchObject({ status: 0, files: [] });
    for (const folder of ['lib', '.']) commitAll(join(cwd, folder));
    expect(inquest(cwd, ['check']).status).toBe(0);
    expect(inquest(cwd, ['check', '--base', 'HEAD~1'])).toMatchObject(changed(inner));
  });

  test('a ref that only the submodule knows is its own, and a renamed one keeps its baseline', () => {
    const cwd = committed({ 'top.py': '' }, { lib: committed({ 'a.py': version(1) }) });
    git(join(cwd, 'lib'), 'tag', 'v1');
    writeFiles(cwd, { 'lib/a.py': version(2) });
    commitAll(join(cwd, 'lib'));
    expect(inquest(cwd, ['check', '--base', 'v1', 'lib/a.py'])).toMatchObject(changed('lib/a.py'));
    git(cwd, 'mv', 'lib', 'vendor');
    expect(inquest(cwd, ['check'])).toMatchObject(changed('vendor/a.py'));
  });

  test('one that has moved and cannot be read is a failure, and the other files are still judged', () => {
    const cwd = nested();
    commitInner(cwd, 2);
    git(cwd, 'submodule', 'deinit', '--force', 'lib');
    expect(inquest(cwd, ['check']).status).toBe(0);
    const problem = { code: 'no-submodule', cure: expect.stringContaining('git submodule update') };
    expect(inquest(cwd, ['check', '--base', 'HEAD~1'])).toMatchObject({ status: 2, problem });
    expect(inquest(cwd, ['clones', '--base', 'HEAD~1'])).toMatchObject({ status: 2, problem });
    writeFiles(cwd, { 'top.py': version(2) });
    expect(inquest(cwd, ['check', '--base', 'HEAD~1']).files).toMatchObject([
      { file: 'lib', problem },
      { file: 'top.py', verdict: 'changed' },
    ]);
  });

  test('a shallow one that lacks the pinned commit says what to fetch', () => {
    const source = committed({ 'a.py': version(1) });
    const cwd = committed({ 'top.py': '' }, { lib: source });
    const pinned = git(source, 'rev-parse', 'HEAD');
    writeFiles(source, { 'a.py': version(2) });
    commitAll(source);
    rmSync(join(cwd, 'lib'), { recursive: true });
    git(cwd, 'clone', '--depth=1', `file://${source}`, 'lib');
    expect(inquest(cwd, ['check'])).toMatchObject({ status: 2, problem: { cure: expect.stringContaining(pinned) } });
  });

  test('a clone that is made in one is new to the base, and one that was there is not', () => {
    const source = readFileSync(join(checkout, 'probes', 'python', 'inquest_probe', 'overlay.py'), 'utf8');
    const cwd = committed({ 'top.py': source }, { lib: committed({ 'a.py': version(1) }) });
    writeFiles(cwd, { 'lib/a.py': source });
    expect(inquest(cwd, ['clones', '--base', 'HEAD']).status).toBe(1);
    for (const folder of ['lib', '.']) commitAll(join(cwd, folder));
    writeFiles(cwd, { 'lib/a.py': `${source}# A note.\n` });
    expect(inquest(cwd, ['clones', '--base', 'HEAD']).status).toBe(0);
  });

  test('their uncommitted changes are evidence', async () => {
    const cwd = nested();
    commitInner(cwd, 0);
    writeFiles(cwd, { 'lib/a.py': version(3) });
    const { texts } = await committedTexts(new Workspace({ cwd }, cwd), () => true);
    expect(Object.fromEntries(texts)).toEqual({ [join(cwd, 'lib/a.py')]: version(1), [join(cwd, inner)]: version(1) });
  });

  test("the editor's baseline and checkpoint reach into them", async () => {
    const cwd = nested();
    const { id } = await editorBaseline(cwd, inner);
    commitInner(cwd, 0);
    expect((await editorBaseline(cwd, inner)).id).toBe(id);
    const store = new BaselineStore(undefined, () => {});
    await store.update({ refactoring: await takeCheckpoint([cwd]) });
    expect((await editorBaseline(cwd, inner, store)).baseline).toMatchObject({
      texts: { [join(cwd, inner)]: version(2) },
    });
    const { baseline } = await editorBaseline(cwd, 'lib/a.py', store);
    expect(baseline).toMatchObject({ kind: 'project', ref: git(join(cwd, 'lib'), 'rev-parse', 'HEAD') });
  });
});

describe('a failure of git is never taken for a new or an unchanged file', () => {
  const objectFile = (cwd: string, name: string) => {
    const id = git(cwd, 'rev-parse', name);
    return join(cwd, '.git', 'objects', id.slice(0, 2), id.slice(2));
  };
  const overwrite = (path: string) => {
    chmodSync(path, 0o644);
    writeFileSync(path, 'damaged');
  };
  const damages: Record<string, (cwd: string) => void> = {
    'a corrupt blob': (cwd) => overwrite(objectFile(cwd, 'HEAD:src/a.py')),
    'a missing tree': (cwd) => rmSync(objectFile(cwd, 'HEAD:src')),
    'a missing commit': (cwd) => rmSync(objectFile(cwd, 'HEAD')),
    'a damaged branch': (cwd) => overwrite(join(cwd, '.git', git(cwd, 'symbolic-ref', 'HEAD'))),
    'a damaged HEAD': (cwd) => overwrite(join(cwd, '.git', 'HEAD')),
  };

  test.each(Object.keys(damages))('%s', async (damage) => {
    const cwd = committed({ 'src/a.py': version(1) });
    writeFiles(cwd, { 'src/a.py': version(2) });
    // Otherwise the index can stand in for a tree.
    git(cwd, 'add', '.');
    damages[damage]?.(cwd);
    for (const args of [['check'], ['check', 'src/a.py'], ['clones', '--base', 'HEAD']]) {
      expect(inquest(cwd, args), args.join(' ')).toMatchObject({ status: 2, problem: { code: 'no-git' } });
    }
    expect((await committedTexts(new Workspace({ cwd }, cwd), () => true)).problems).toMatchObject([
      { code: 'no-git' },
    ]);
    expect((await editorBaseline(cwd, 'src/a.py')).baseline?.kind).toBe('ref');
  });

  function cloneOf(option: string): string {
    const source = committed({ 'a.py': version(1) });
    git(source, 'config', 'uploadpack.allowFilter', 'true');
    git(source, 'branch', 'base');
    writeFiles(source, { 'a.py': version(2) });
    commitAll(source);
    const cwd = makeProject({});
    git(cwd, 'clone', option, '--no-single-branch', `file://${source}`, '.');
    rmSync(source, { recursive: true });
    return cwd;
  }

  test('a blobless clone whose remote has gone', () => {
    const { status, problem } = inquest(cloneOf('--filter=blob:none'), ['check', '--base', 'HEAD~1']);
    expect([status, problem.cause]).toEqual([2, expect.stringContaining('could not read the earlier text of a.py')]);
  });

  test('a shallow clone that lacks the fork point', () => {
    const { status, problem } = inquest(cloneOf('--depth=1'), ['check', '--base', 'origin/base...']);
    expect([status, problem.cure]).toEqual([2, expect.stringContaining('--unshallow')]);
  });

  test('a repository of another owner, which explain and a scan for clones also tell of', () => {
    const failing =
      'import unittest, a\nclass T(unittest.TestCase):\n def test_f(self):\n  self.assertEqual(a.f(), 1)\n';
    const cwd = committed({ 'a.py': version(1), 'test_a.py': failing });
    writeFiles(cwd, { 'a.py': version(2) });
    const variables = {
      GIT_TEST_ASSUME_DIFFERENT_OWNER: '1',
      GIT_CONFIG_GLOBAL: join(cwd, 'none'),
      GIT_CONFIG_NOSYSTEM: '1',
    };
    const problem = { cause: expect.stringContaining('safe.directory') };
    expect(inquest(cwd, ['check'], variables)).toMatchObject({ status: 2, problem });
    expect(inquest(cwd, ['clones'], variables)).toMatchObject({ status: 0, warnings: [problem] });
    expect(JSON.stringify(inquest(cwd, ['explain', 'test_a.py'], variables))).toContain(
      'could not be used as evidence',
    );
  });

  test('a git that is ended before it answers', () => {
    const cwd = committed({ 'a.py': version(1) });
    writeFiles(cwd, { 'a.py': version(2) });
    const script = `#!/bin/sh\ncase "$*" in *cat-file*) kill -9 $$;; esac\nPATH="$REAL_PATH" exec git "$@"\n`;
    const bin = makeProject({ git: script });
    chmodSync(join(bin, 'git'), 0o755);
    const { status, problem } = inquest(cwd, ['check'], {
      PATH: `${bin}:${process.env.PATH}`,
      REAL_PATH: process.env.PATH,
    });
    expect([status, problem.cause]).toEqual([2, expect.stringContaining('it was ended')]);
  });
});

test.each(['--assume-unchanged', '--skip-worktree'])('an edit is seen in a file that git was told %s of', (flag) => {
  const cwd = committed({ 'a.py': version(1), 'b.py': version(1) });
  git(cwd, 'update-index', flag, 'a.py', 'b.py');
  writeFiles(cwd, { 'a.py': version(2) });
  expect(inquest(cwd, ['check'])).toMatchObject({ status: 1, files: [{ file: 'a.py', verdict: 'changed' }] });
});
