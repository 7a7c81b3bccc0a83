import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { RunnerPool } from '../../../engine/experiments/runner-pool';
import { languageOf } from '../../../engine/languages/languages';
import { textsTellingApart } from '../../../engine/languages/uses/matching-texts';
import { Workspace } from '../../../engine/workspace/workspace';
import { checkout, pythons } from '../../support/project';

const pool = new RunnerPool();
afterAll(() => pool.close());

async function slotsOf(file: string, text: string) {
  const cwd = join(checkout, 'examples', 'python-refactoring');
  const workspace = new Workspace({ cwd, overrides: { python: { interpreter: pythons.bare } } }, cwd);
  const source = { path: join(cwd, file), text, function: 'f' };
  const loaded = await pool.use(languageOf(file).running, workspace, undefined, (runner) =>
    runner.load(workspace, [source]),
  );
  return Object.fromEntries(loaded.slots.map((slot) => [slot.name, slot]));
}

const texts = {
  'a.py': `
def g(word): return word.strip().startswith('#')
def f(line, rows, table, key):
    return g(line), len(rows) > 6, [each * 2 for each in rows], table[key]`,
  'a.js': `
const g = (word) => word.trim().startsWith('#');
function f(line, rows, table, key) { return [g(line), rows.length > 6, rows.map((each) => each * 2), table[key]]; }`,
};

describe.each(['a.py', 'a.js'] as const)('the same uses say the same in %s', (file) => {
  test('what a helper asks of its parameter is asked of the argument', async () => {
    const { line } = await slotsOf(file, texts[file]);
    expect(line.suggested[0]).toBe('str');
    expect(line.fits).not.toContain('int');
    expect(line.values).toContainEqual({ kind: 'str', value: '#a' });
  });

  test('a collection has a length worth trying, and its elements a type', async () => {
    const slots = await slotsOf(file, texts[file]);
    expect(slots.rows.lengths).toContain(6);
    expect(slots['rows[]'].fits).toEqual(['int', 'float']);
  });

  test('a table at times has the key that is looked up', async () => {
    expect((await slotsOf(file, texts[file]))['table<key>'].values).toContainEqual({ kind: 'reference', name: 'key' });
  });
});

test.each([
  ['^\\d{3,5}$', '^\\d{3,6}$'],
  ['^a(b|c)*$', '^a(b|c)?$'],
  ['^[a-z]+$', '^[a-z_]+$'],
  ['^x\\.y', '^x.y'],
])('some text matches just one of %s and %s', (first, second) => {
  const found = textsTellingApart({ source: first, flags: '' }, { source: second, flags: '' });
  expect(found.some((text) => new RegExp(first).test(text) !== new RegExp(second).test(text))).toBe(true);
});

test('two ways to write one pattern are not told apart', () => {
  expect(textsTellingApart({ source: '[0-9][0-9]*', flags: '' }, { source: '\\d+', flags: '' })).toEqual([]);
});
