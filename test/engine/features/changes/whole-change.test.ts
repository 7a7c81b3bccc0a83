import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { acceptChange } from '../../../../engine/features/changes/accept-change';
import type { CheckRequest } from '../../../../engine/features/changes/check-request';
import type { CheckReport } from '../../../../engine/reports/check';
import { nodeProject } from '../../../support/node-projects';
import { commitAll, makeProject, pythons, writeFiles } from '../../../support/project';
import { check } from './checking';

type Texts = Record<string, string>;

/** An empty text deletes its file. */
function edited(before: Texts, after: Texts): string {
  const cwd = makeProject(before);
  commitAll(cwd);
  writeFiles(cwd, after);
  for (const [name, text] of Object.entries(after)) if (text === '') rmSync(join(cwd, name));
  return cwd;
}

const told = ({ functions }: CheckReport) =>
  functions.map((each) => `${each.location.file} ${each.name} ${each.verdict}`);
const verdicts = async (cwd: string, paths: string[] = [], rest: Partial<CheckRequest> = {}) =>
  told(await check({ cwd, paths, ...rest }));

const languages = {
  py: {
    manifest: { 'pyproject.toml': '' },
    uses: (module: string, name: string) => `from ${module} import ${name}\n`,
    fn: (name: string, parameters: string[], body: string) =>
      `def ${name}(${parameters.map((each) => `${each}: int`).join(', ')}):\n    return ${body}\n`,
    constant: (name: string, value: string) => `${name} = ${value}\n`,
  },
  ts: {
    manifest: { 'package.json': '{"private": true}' },
    uses: (module: string, name: string) => `import { ${name} } from './${module}';\n`,
    fn: (name: string, parameters: string[], body: string) =>
      `export function ${name}(${parameters.map((each) => `${each}: number`).join(', ')}) {\n  return ${body};\n}\n`,
    constant: (name: string, value: string) => `export const ${name} = ${value};\n`,
  },
};

describe.each(Object.entries(languages))(
  'a change to several .%s files',
  (ending, { manifest, uses, fn, constant }) => {
    const [util, tax, shop] = [`util.${ending}`, `tax.${ending}`, `shop.${ending}`];
    const other = fn('other', ['a', 'b'], 'a - b');
    const caller = (module: string, name: string, call = `${name}(n)`) =>
      uses(module, name) + fn('total', ['n'], `${call} + 1`);
    const start = { ...manifest, [util]: other + fn('vat', ['n'], 'n * 2'), [shop]: caller('util', 'vat') };

    test('an exact move and rename is preserved, also against a checkpoint that holds the caller', async () => {
      const cwd = edited(start, { [util]: other, [tax]: fn('duty', ['n'], 'n * 2'), [shop]: caller('tax', 'duty') });
      expect(await verdicts(cwd)).toEqual([`${shop} total preserved`, `${tax} duty preserved`]);
      const texts = { [join(cwd, shop)]: caller('util', 'vat') };
      const baseline = { kind: 'project', ref: 'HEAD', texts, label: 'the checkpoint' } as const;
      expect(await verdicts(cwd, [shop], { baseline })).toEqual([`${shop} total preserved`]);
    });

    test('a broken move is changed in its new file, whichever end is asked about, until it is accepted', async () => {
      const cwd = edited(start, { [util]: other, [tax]: fn('vat', ['n'], 'n * 3'), [shop]: caller('tax', 'vat') });
      const report = await check({ cwd, paths: [util] });
      expect(report.functions).toMatchObject([{ location: { file: tax }, oldFile: util, verdict: 'changed' }]);
      expect(report.files[0]).toMatchObject({ file: util, verdict: 'changed', reason: `Moved to ${tax}: vat.` });
      expect(await verdicts(cwd, [tax])).toEqual([`${tax} vat changed`]);
      expect(await verdicts(cwd, [shop])).toEqual([`${shop} total changed`]);
      const texts = await acceptChange({ cwd, file: tax, function: 'vat' });
      const baseline = { kind: 'project', ref: 'HEAD', texts, label: '' } as const;
      expect((await check({ cwd, paths: [], baseline })).verdict).toBe('preserved');
    });

    test('a rename that leaves an importer behind is reported', async () => {
      const cwd = edited(start, { [util]: other + fn('duty', ['n'], 'n * 2') });
      const report = await check({ cwd, paths: [util] });
      expect(told(report)).toEqual(expect.arrayContaining([`${util} duty preserved`, `${shop} import vat changed`]));
      const { witness } = report.functions.find(({ name }) => name === 'import vat') ?? {};
      expect(witness?.new.summary).toMatch(/ImportError|undefined/);
      expect(report.files[0]?.verdict).toBe('changed');
    });

    test('a signature that changed with all its callers is judged through them', async () => {
      const before = { ...manifest, [util]: other, [shop]: caller('util', 'other', 'other(n, 1)') };
      const swapped = { [util]: fn('other', ['b', 'a'], 'a - b') };
      const report = await check({
        cwd: edited(before, { ...swapped, [shop]: caller('util', 'other', 'other(1, n)') }),
        paths: [],
      });
      expect(told(report)).toEqual([`${shop} total preserved`, `${util} other preserved`]);
      expect(report.functions[1]?.signature?.new).toMatch(/^\(b/);
      expect(await verdicts(edited(before, swapped))).toEqual([`${util} other changed`]);
    });

    test("but not if it is the package's public API", async () => {
      const published: Texts =
        ending === 'py'
          ? { '__init__.py': uses('.util', 'other') }
          : { 'package.json': '{}', 'index.ts': "export * from './util';" };
      const source = ending === 'py' ? '.util' : 'util';
      const before = { ...manifest, ...published, [util]: other, [shop]: caller(source, 'other', 'other(n, 1)') };
      const after = { [util]: fn('other', ['b', 'a'], 'a - b'), [shop]: caller(source, 'other', 'other(1, n)') };
      expect(await verdicts(edited(before, after), [util])).toEqual([`${util} other changed`]);
    });

    test('a constant is judged where it is used, through other constants and with no git', async () => {
      const before = {
        ...manifest,
        [util]: constant('RATE', '2'),
        [tax]: uses('util', 'RATE') + constant('TWICE', 'RATE * 2'),
        [shop]: caller('tax', 'TWICE', 'n * TWICE'),
      };
      const cwd = makeProject(before);
      const texts = Object.fromEntries(
        Object.keys(before).map((name) => [join(cwd, name), readFileSync(join(cwd, name), 'utf8')]),
      );
      const baseline = { kind: 'project', texts, label: 'the checkpoint' } as const;
      writeFiles(cwd, { [util]: constant('RATE', '3') });
      const report = await check({ cwd, paths: [util], baseline });
      expect(report.functions).toMatchObject([
        { name: 'total', verdict: 'changed', uses: [{ name: 'RATE', file: util }] },
      ]);
      expect((await check({ cwd, paths: [tax], baseline })).files[0]?.verdict).not.toBe('preserved');
      const accepted = await acceptChange({ cwd, file: shop, function: 'total', baseline });
      expect(Object.keys(accepted)).toEqual([join(cwd, util)]);
      writeFiles(cwd, { [util]: constant('RATE', '1 + 1') });
      expect((await check({ cwd, paths: [util], baseline })).verdict).toBe('preserved');
    });

    test('a constant that no function reads is judged by its value', async () => {
      const cwd = edited(
        { [util]: constant('A', '60') + constant('B', '60') },
        { [util]: constant('A', '6 * 10') + constant('B', '6') },
      );
      expect(await verdicts(cwd)).toEqual([`${util} A preserved`, `${util} B changed`]);
    });
  },
);

test("a model's field is judged by what the model takes, also for a file that only names it in an annotation", async () => {
  const model = (field: string) =>
    `from pydantic import BaseModel, Field\nclass Line(BaseModel):\n    sku: str\n    count: int = ${field}\n`;
  const api = 'from schemas import Line\ndef add(line: Line):\n    return 1\n';
  const cwd = edited(
    { 'schemas.py': model('Field(1, le=250)'), 'api.py': api },
    { 'schemas.py': model('Field(1, lt=250)') },
  );
  const overrides = { python: { interpreter: pythons.applications } };
  const report = await check({ cwd, paths: ['api.py'], overrides });
  expect(report.files[0]).toMatchObject({ file: 'api.py', verdict: 'changed' });
  expect(report.functions[0]?.witness?.inputs).toContainEqual({ name: 'count', value: '250' });
  writeFiles(cwd, { 'schemas.py': model('Field(default=1, le=250, description="How many")') });
  expect(await verdicts(cwd, [], { overrides })).toEqual(['schemas.py Line preserved']);
});

test('a class that moves with its fields is paired across files', async () => {
  const cart = (step: number) =>
    `class Cart:\n    limit = 3\n    def __init__(self):\n        self.n = 0\n    def add(self):\n        self.n += ${step}\n        return self.n\n`;
  const other = 'def other():\n    return 1\n';
  const cwd = edited({ 'a.py': cart(1) + other }, { 'a.py': other, 'b.py': cart(2) });
  expect(await verdicts(cwd)).toEqual(['b.py Cart.__init__ preserved', 'b.py Cart.add changed']);
  writeFiles(cwd, { 'b.py': cart(1) });
  expect((await check({ cwd, paths: [] })).verdict).toBe('preserved');
});

test('a zod schema that no function uses is judged by what it takes', async () => {
  const schema = (number: string) =>
    `import { z } from 'zod';\nexport const Item = z.object({ count: z.number()${number} });\n`;
  const cwd = nodeProject({ private: true }, { 'item.ts': schema('.int().min(1)'), '.gitignore': 'node_modules\n' });
  commitAll(cwd);
  writeFiles(cwd, { 'item.ts': schema('.positive()') });
  const { functions } = await check({ cwd, paths: [] });
  expect(functions).toMatchObject([
    { name: 'Item', witness: { call: expect.stringMatching(/^Item\.safeParse\(\{ count: \d\.\d/) } },
  ]);
  writeFiles(cwd, { 'item.ts': schema('.int().positive()') });
  expect(await verdicts(cwd)).toEqual(['item.ts Item preserved']);
});
