import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { ProjectStore } from '../../../engine/workspace/project-store';
import { lockForWriting } from '../../../engine/workspace/write-lock';
import { checkout } from '../../support/project';

vi.mock('node:timers/promises', async (original) => {
  const real = await original<typeof import('node:timers/promises')>();
  return { ...real, setTimeout: vi.fn(real.setTimeout) };
});

const notes = {
  file: 'notes.json',
  version: 2,
  schema: z.strictObject({ notes: z.array(z.strictObject({ name: z.string(), size: z.number() })) }),
  empty: { notes: [] },
  upgrade: (data) => ({ notes: data.names.map((name) => ({ name, size: 0 })) }),
};

function storeWith(content?: string | Buffer) {
  const root = mkdtempSync(join(tmpdir(), 'inquest störe '));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const store = new ProjectStore({ root, relative: (path) => relative(root, path) }, notes);
  if (content !== undefined) {
    mkdirSync(dirname(store.path));
    writeFileSync(store.path, content);
  }
  return store;
}
const add = (store, name) => store.update((data) => ({ notes: [...data.notes, { size: 1, name }] }));

test('writes one entry a line, in an order that does not depend on who came first', async () => {
  const store = storeWith();
  expect(store.read()).toEqual({ notes: [] });
  for (const name of ['b', 'a', 'b']) await add(store, name);
  expect(readFileSync(store.path, 'utf8')).toBe(
    '{\n  "version": 2,\n  "notes": [\n    {"name":"a","size":1},\n    {"name":"b","size":1}\n  ]\n}\n',
  );
});

test('writers at the same time lose nothing and leave nothing behind', async () => {
  const store = storeWith();
  await Promise.all([...'abcdefghij'].map((name) => add(store, name)));
  expect(store.read().notes).toHaveLength(10);
  expect(readdirSync(dirname(store.path))).toEqual(['notes.json']);
});

test('takes over at once from a writer that was killed', async () => {
  const store = storeWith('');
  const script = `require('./engine/workspace/write-lock.ts').lockForWriting(process.argv[1]).then(() => process.kill(process.pid, 'SIGKILL'))`;
  spawnSync(process.execPath, ['--require', 'tsx/cjs', '-e', script, store.path], { cwd: checkout });
  // As an earlier version left it.
  writeFileSync(`${store.path}.lock`, '{"vers');
  expect(readdirSync(dirname(store.path))).toHaveLength(3);
  vi.mocked(pause).mockClear();
  await add(store, 'a');
  expect(pause).not.toHaveBeenCalled();
  expect(store.read().notes).toHaveLength(1);
  expect(readdirSync(dirname(store.path))).toEqual(['notes.json']);
});

test('waits for a writer that is alive, until its lock is old', async () => {
  const store = storeWith('');
  const lock = await lockForWriting(store.path);
  vi.mocked(pause).mockClear();
  vi.mocked(pause).mockImplementationOnce(async () => utimesSync(lock, 1, 1));
  await add(store, 'a');
  expect(pause).toHaveBeenCalledOnce();
  expect(readdirSync(dirname(store.path))).toEqual(['notes.json']);
});

test('a writer that has lost its lock overwrites nothing', async () => {
  const store = storeWith('');
  const folder = dirname(store.path);
  const update = store.update(() => {
    for (const name of readdirSync(folder)) if (name.endsWith('.lock')) rmSync(join(folder, name));
    return { notes: [{ name: 'late', size: 1 }] };
  });
  await expect(update).rejects.toMatchObject({ problem: { code: 'store-not-saved' } });
  expect(store.read().notes).toEqual([]);
});

test('a change that changes nothing writes no file', async () => {
  const store = storeWith();
  await store.update((data) => data);
  expect(existsSync(store.path)).toBe(false);
});

const saved = '{\r\n"version": 2,\r\n"notes": [{"name": "é", "size": 0},]\r\n}';
test.each([
  ['a BOM and CRLF', Buffer.from(`\uFEFF${saved}`)],
  ['UTF-16', Buffer.from(`\uFEFF${saved}`, 'utf16le')],
  ['Latin-1', Buffer.from(saved, 'latin1')],
  ['an earlier version', '{"version": 1, "names": ["é"]}'],
])('reads %s', (_, content) => {
  expect(storeWith(content).read()).toEqual({ notes: [{ name: 'é', size: 0 }] });
});

test.each([
  ['{"version": 3, "notes": []}', /has version 3.*Update Inquest/],
  ['{"version": 2,\n"notes": [{"name": "a", "size": 1}],\n"notes": []}', /"notes" twice, on lines 2 and 3/],
  ['{"version": 2, "notes": [{"name": "a", "n\\u0061me": "b"}]}', /"notes.0.name" twice, on line 1/],
  ['{"version": 2,\n"notes": [', /not valid JSON.*line 2/],
  ['{"version": 2, "notes": [\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n]}', /merge conflict on line 2.*both sides/],
  ['{"version": 2, "notes": [], "more": 1}', /Unrecognized key: "more"/],
  ['{"version": 2, "notes": [{"name": 1, "size": 1}]}', /notes\.0\.name/],
  ['[]', /has no "version"/],
])('reports and keeps %s', async (content, message) => {
  const store = storeWith(content);
  expect(() => store.read()).toThrow(message);
  await expect(add(store, 'a')).rejects.toMatchObject({ problem: { code: 'bad-store' } });
  expect(readFileSync(store.path, 'utf8')).toBe(content);
  expect(readdirSync(dirname(store.path))).toEqual(['notes.json']);
});

test('says so when the folder cannot be made', async () => {
  const store = storeWith();
  writeFileSync(dirname(store.path), '');
  await expect(add(store, 'a')).rejects.toThrow(/could not be saved.*a folder that you can write to/);
});
