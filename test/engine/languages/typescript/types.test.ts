import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Resolver } from '../../../../engine/languages/typescript/resolver';
import { inferredType } from '../../../../engine/languages/typescript/types/inferred-type';
import { checkFile } from '../../../../engine/languages/typescript/types/shipped-compiler';
import { makeProject } from '../../../support/project';

function typeOfIt(text: string): string | undefined {
  const root = makeProject({
    'rows.ts': 'export interface Row { size: number }\nexport declare function load(): Row[];',
    'node_modules/typescript/index.js': "throw new Error('The compiler of the project was run');",
  });
  return inferredType({ path: join(root, 'a.tsx'), text }, text.search(/\bit\b/));
}

test.each([
  ['const it = 0;', 'number'],
  ["import { load, type Row } from './rows'; const it = load();", 'Row[]'],
  ["import { load } from './rows'; const it = load();", undefined],
  ["import { load } from 'a-missing-package'; const it = load();", undefined],
  ['function f(event: KeyboardEvent) { const it = event.key; }', 'string'],
  ["import { URL } from 'node:url'; function f(it: URL) {}", 'globalThis.URL'],
  ["import type { FC } from 'react'; const Row: FC<{ n: 1 | 2 }> = ({ n: it }) => null;", '1 | 2'],
])('in `%s`, the type that can be written is %s', (text, type) => {
  expect(typeOfIt(text)).toBe(type);
});

test("the browser's declarations come only for code that names one", () => {
  const path = join(makeProject({}), 'a.ts');
  const hasThem = (text: string) =>
    checkFile(path, text, new Resolver(new Map()), 10)
      .program.getSourceFiles()
      .some(({ fileName }) => fileName.endsWith('browser.d.ts'));
  expect(hasThem("import 'react'; // The Text of a File.\nlet address: URL;")).toBe(false);
  expect(hasThem('let upload: File;')).toBe(true);
});
