import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BaselineStore } from '../../../extension/changes/baseline-store';
import { baselineFor } from '../../../extension/changes/baselines';
import { SaveHistory } from '../../../extension/changes/save-history';
import { takeCheckpoint } from '../../../extension/worker/take-checkpoint';

function setUp() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'inquest-baselines-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: folder, encoding: 'utf8' }).trim();
  const commit = (file: string, text: string) => {
    writeFileSync(join(folder, file), text);
    git('init', '--quiet');
    git('add', file);
    git('commit', '--quiet', '--message', text);
    return git('rev-parse', 'HEAD');
  };
  const path = join(folder, 'café.py');
  const store = new BaselineStore(undefined, () => {});
  const saves = new SaveHistory();
  return { folder, path, git, commit, store, saves, find: (text = 'now') => baselineFor(path, text, store, saves) };
}

test('outside git, and before a first commit, the last save stands in for HEAD', async () => {
  const { path, git, saves, find } = setUp();
  saves.saved(path, 'first');
  expect((await find('second')).baseline).toEqual({ kind: 'text', text: 'first', label: 'the last save' });
  git('init', '--quiet');
  saves.saved(path, 'second');
  expect((await find('second')).baseline).toMatchObject({ text: 'first' });
  expect((await find('third')).baseline).toMatchObject({ text: 'second' });
});

test('a checkpoint that could not keep every file is refused', async () => {
  const { folder } = setUp();
  for (let count = 0; count <= 2000; count++) writeFileSync(join(folder, `m${count}.py`), '');
  await expect(takeCheckpoint([folder])).rejects.toThrow('2001 source files that are not committed');
});

test('an accepted change outlasts commits of other files, but not one of its own', async () => {
  const { folder, path, commit, store, saves, find } = setUp();
  const first = commit('café.py', 'one');
  const { baseline, base } = await find();
  expect(baseline).toEqual({ kind: 'ref', ref: first });
  await store.update({ accepted: { [path]: { base, text: 'accepted' } } });
  commit('other.py', 'other');
  const other = await baselineFor(join(folder, 'other.py'), '', store, saves);
  expect(other.baseline).toMatchObject({ texts: { [path]: 'accepted' } });
  expect((await find()).baseline).toMatchObject({ texts: { [path]: 'accepted' }, label: 'HEAD with accepted changes' });
  const third = commit('café.py', 'two');
  expect((await find()).baseline).toEqual({ kind: 'ref', ref: third });
});

test('a ref that has gone is left for the engine to report', async () => {
  const { commit, store, find } = setUp();
  commit('café.py', 'one');
  await store.update({ choice: { kind: 'ref', ref: 'gone' } });
  expect((await find()).baseline).toEqual({ kind: 'ref', ref: 'gone' });
});

test('a refactoring keeps to its checkpoint across commits', async () => {
  const { folder, path, commit, store, find } = setUp();
  const first = commit('café.py', 'one');
  await store.update({ refactoring: { commits: { [folder]: first }, texts: {} } });
  commit('café.py', 'two');
  expect(await find()).toMatchObject({ baseline: { ref: first }, label: 'the checkpoint' });
  await store.update({ refactoring: { commits: { [folder]: first }, texts: { [path]: 'unsaved' } } });
  expect((await find()).baseline).toMatchObject({ ref: first, texts: { [path]: 'unsaved' } });
  await store.update({ refactoring: { commits: {}, texts: {} } });
  expect((await find()).baseline).toEqual({ kind: 'project', texts: {}, label: 'the checkpoint' });
});

test('a checkpoint takes in edited and untracked files', async () => {
  const { folder, path, commit } = setUp();
  commit('café.py', 'one');
  writeFileSync(path, 'edited');
  writeFileSync(join(folder, 'new.py'), '');
  expect(Object.keys((await takeCheckpoint([folder])).texts)).toEqual([path, join(folder, 'new.py')]);
});

test('what is stored comes back, unless its format is another', async () => {
  const file = join(setUp().folder, 'storage', 'baselines.json');
  const lines: string[] = [];
  const open = () => new BaselineStore(file, (line) => lines.push(line));
  await open().update({ choice: { kind: 'last-save' } });
  expect(open().state.choice).toEqual({ kind: 'last-save' });
  expect(lines).toEqual([]);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"version":1', '"version":2'));
  expect(open().state.choice).toEqual({ kind: 'ref', ref: 'HEAD' });
  expect(lines).toEqual([expect.stringContaining('could not be read')]);
});

test('what the first release stored opens as a baseline of the whole project', async () => {
  const { folder, path, commit, saves } = setUp();
  const first = commit('café.py', 'one');
  const [caller, file] = [join(folder, 'caller.py'), join(folder, 'baselines.json')];
  const stored = {
    version: 1,
    choice: { kind: 'ref', ref: 'HEAD' },
    refactoring: { commits: { [folder]: first }, texts: { [caller]: 'open' } },
    accepted: { [caller]: { base: createHash('sha256').update('open').digest('hex'), text: 'accepted' } },
  };
  writeFileSync(file, JSON.stringify(stored));
  const { baseline } = await baselineFor(path, 'now', new BaselineStore(file, () => {}), saves);
  expect(baseline).toMatchObject({ kind: 'project', ref: first, texts: { [caller]: 'accepted' } });
});

test('an accepted change lapses while its file reads as the baseline does, for that file and for its callers', async () => {
  const { folder, path, commit, store, saves, find } = setUp();
  const ref = commit('café.py', 'one\n');
  await store.update({ accepted: { [path]: { base: (await find()).base, text: 'accepted' } } });
  const ofCaller = (text: string) => baselineFor(join(folder, 'caller.py'), '', store, saves, folder, () => text);
  expect((await find('one\r\n')).baseline).toEqual({ kind: 'ref', ref });
  expect((await ofCaller('one\n')).baseline).toEqual({ kind: 'ref', ref });
  expect((await ofCaller('accepted')).baseline).toMatchObject({ texts: { [path]: 'accepted' } });
});

test('each field that the first release stored is read, and is still there after a write', async () => {
  const file = join(setUp().folder, 'baselines.json');
  const literal =
    '{"version":1,"choice":{"kind":"checkpoint","checkpoint":{"commits":{"/shop":"5d3a1c0"},"texts":{"/shop/a.py":"a = 1\\n"}}},' +
    '"accepted":{"/shop/b.py":{"base":"9f2c","text":"b = 2\\n"}},"refactoring":{"commits":{},"texts":{"/shop/c.py":""}}}';
  writeFileSync(file, literal);
  const store = new BaselineStore(file, (line) => expect.fail(line));
  expect(store.state).toEqual(JSON.parse(literal));
  await store.update({});
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(JSON.parse(literal));
});

test('an edit elsewhere in the file does not keep alive a change that was put back', async () => {
  const { path, commit, store, find } = setUp();
  const text = (first: number, last: number) => `a = ${first}\nb = 0\nc = 0\nd = ${last}\n`;
  commit('café.py', text(1, 1));
  await store.update({ accepted: { [path]: { base: (await find()).base, text: text(2, 1) } } });
  expect((await find(text(1, 2))).label).toBe('HEAD');
  expect((await find(text(2, 2))).label).toBe('HEAD with accepted changes');
});
