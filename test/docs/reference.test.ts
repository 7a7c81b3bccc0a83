import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../support/project';
import { referenceParts } from './reference-parts';

const folder = join(checkout, 'docs', 'reference');
const pages = readdirSync(folder).map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }));
const generated = /<!-- generated: (\S+) -->\n.*?<!-- end -->/gs;

test.for(pages)('$name says what the code does; `npm run docs` writes it anew', async ({ name, text }) => {
  const fresh = text.replace(
    generated,
    (_, part) => `<!-- generated: ${part} -->\n${referenceParts[part]?.()}\n<!-- end -->`,
  );
  await expect(fresh).toMatchFileSnapshot(join(folder, name));
});

test('each generated part stands in the reference once', () => {
  const used = pages.flatMap(({ text }) => [...text.matchAll(generated)].map((match) => match[1]));
  expect(used.sort()).toEqual(Object.keys(referenceParts).sort());
});
