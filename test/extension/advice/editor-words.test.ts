import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { interpreterCure } from '../../../engine/languages/python/interpreter';
import { type Holder, inEditorWords, reworded } from '../../../extension/advice/editor-words';

const file = { path: '/p/api/inquest.json', shownAs: 'api/inquest.json' };
const words = (message: string, holders: Record<string, Partial<Holder>> = {}) => {
  const { text, remedies } = inEditorWords(message, (key) => ({ file, ...holders[key] }));
  return [text, ...remedies.map(({ label }) => label)];
};

test('each setting is named where its value is', () => {
  const holders = { 'java.home': { setting: 'inquest.java.home' } };
  expect(words('Check `java.buildArgs` and `java.home` in inquest.json.', holders)).toEqual([
    'Check `java.buildArgs` in api/inquest.json and the editor’s `inquest.java.home`.',
    'Open inquest.java.home',
    'Open inquest.json',
  ]);
});

test('a value that another extension lends is traced there', () => {
  const remedy = { kind: 'command', label: 'Select Interpreter', command: 'python.setInterpreter' } as const;
  expect(
    words(interpreterCure, { 'python.interpreter': { lender: { name: 'the Python extension', remedy } } }),
  ).toEqual([
    'Set `python.interpreter` in api/inquest.json. Its value now comes from the Python extension.',
    'Select Interpreter',
    'Open inquest.json',
  ]);
});

test('the user’s own values are not reworded', () => {
  const report = {
    notes: ['a'],
    failure: { message: 'a' },
    calls: [{ value: 'a' }],
    problem: { code: 'a', cure: 'a' },
  };
  expect(reworded(report, () => 'b')).toEqual({ ...report, notes: ['b'], problem: { code: 'a', cure: 'b' } });
});

const root = join(import.meta.dirname, '../../..');
const sourcesIn = (folder: string) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(join(root, folder, name), 'utf8'));

test('no sentence of the engine leaves the editor’s user with a flag, a shell command or a page of the docs', () => {
  const declared = sourcesIn('cli').flatMap((text) => [...text.matchAll(/[oO]ption\(\s*'(--[a-z-]+)/g)]);
  const flags = declared.map(([, flag]) => flag).join('|');
  const forTerminal = new RegExp(`(${flags})(?![\\w-])|\`inquest [a-z]|\\bdocs/|OPENAI_API_KEY`);
  const code = sourcesIn('engine').map((text) => text.replace(/^\s*(\/\/|\/?\*).*/gm, ''));
  const sentences = code.flatMap((text) => text.match(/'[^'\n]* [^'\n]*\.'|`(\\`|[^`\n])* (\\`|[^`\n])*\.`/g) ?? []);
  const suspects = sentences
    .map((each) => each.slice(1, -1).replaceAll('\\`', '`'))
    .filter((each) => forTerminal.test(each));
  expect(suspects).toContain(interpreterCure);
  expect(suspects.map((each) => words(each)[0] ?? '').filter((each) => forTerminal.test(each))).toEqual([]);
});
