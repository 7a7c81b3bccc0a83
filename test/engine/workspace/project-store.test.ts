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
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { ProjectStore } from '../../../engine/workspace/project-store';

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

test('takes over from a writer that was killed', async () => {
  const store = storeWith('');
  writeFileSync(`${store.path}.lock`, '{"vers');
  utimesSync(`${store.path}.lock`, 1, 1);
  await add(store, 'a');
  expect(store.read().notes).toHaveLength(1);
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
