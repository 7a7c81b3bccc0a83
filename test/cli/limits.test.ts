import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, makeProject } from '../support/project';

const nested = (name: string) =>
  `function ${name}(a) {\n  return ${'[\n'.repeat(20_000)}a${']\n'.repeat(20_000)};\n}\n`;

test.each([
  ['run', 'a.js'],
  ['check', '--old', 'a.js', '--new', 'b.js'],
  ['clones', 'explain', 'a.js:1', 'b.js:1'],
])('%s refuses code that is nested beyond reason', (...args) => {
  const cwd = makeProject({ 'a.js': nested('a'), 'b.js': nested('b') });
  const { status, stdout } = spawnSync(process.execPath, [join(checkout, 'dist', 'cli.js'), ...args, '--json'], {
    cwd,
  });
  expect([status, JSON.parse(String(stdout)).problem.cause]).toEqual([2, expect.stringContaining('nested too deeply')]);
});
