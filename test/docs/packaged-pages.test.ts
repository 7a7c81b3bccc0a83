import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stageManual } from '../../scripts/stage-manual.mjs';
import { checkout, makeProject } from '../support/project';

function staged(hasRepository: boolean) {
  const stage = makeProject({});
  for (const name of ['README.md', 'CHANGELOG.md', 'docs', 'media'])
    cpSync(join(checkout, name), join(stage, name), { recursive: true });
  stageManual(stage, hasRepository);
  const picturesIn = (page: string) =>
    [...readFileSync(join(stage, page), 'utf8').matchAll(/!\[.*?\]\((.*?)\)/g)].map(([, path = '']) => path);
  return { stage, picturesIn };
}

test('the packaged README keeps its picture only where a repository gives it an address', () => {
  expect(staged(true).picturesIn('README.md')).toEqual(['media/explain.png']);
  expect(staged(false).picturesIn('README.md')).toEqual([]);
});

test('a packaged page has its pictures below its own folder', () => {
  const { stage, picturesIn } = staged(false);
  const pictures = picturesIn('docs/clones.md');
  expect(pictures).toEqual(['media/clones.png', 'media/merge.png']);
  expect(pictures.filter((path) => !existsSync(join(stage, 'docs', path)))).toEqual([]);
});
