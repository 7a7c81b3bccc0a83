import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../support/project';
import { filesLike, manual, read } from './pages';

const prose = (file: string) => read(file).replace(/^```.*?^```/gms, '');

/** As GitHub and the editor's preview make them. */
const anchorsOf = (file: string) =>
  [...prose(file).matchAll(/^#+ (.+)/gm)].map(([, title = '']) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page: string) {
  const targets = prose(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g);
  return [...targets].map(([, path, anchor]) => ({
    page,
    file: path ? posix.join(posix.dirname(page), path) : page,
    anchor,
  }));
}

test('every link leads to a file, and to a heading if it names one', () => {
  const links = filesLike('*.md').flatMap(linksOf);
  expect(links.length).toBeGreaterThan(100);
  const broken = links.filter(
    ({ file, anchor }) => !existsSync(join(checkout, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page of the manual', () => {
  const reached = ['README.md', ...linksOf('README.md').map(({ file }) => file)];
  expect(manual.filter((page) => !reached.includes(page))).toEqual([]);
});

test('every page that the code names exists', () => {
  const named = filesLike('*.ts', '*.mjs', '*.py', '*.java', 'package.json', ':!test').flatMap((file) =>
    [...read(file).matchAll(/(?<![\w/])(docs\/[\w/-]+|bench\/[\w/-]+\/README)\.md/g)].map(([page]) => ({ file, page })),
  );
  expect(named.filter(({ page }) => !existsSync(join(checkout, page)))).toEqual([]);
});
