import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout } from '../../../support/project';
import { compareIn, versionsOf } from '../../languages/typescript/running/verdicts';

const cwd = join(checkout, 'examples', 'python-refactoring');

test.each([
  [
    'a letter outside ASCII',
    'a.js',
    'export const f = (text) => «[...text]¦text.split("")».map((each) => each.trim());',
  ],
  [
    'a slice of a list with no types',
    'a.py',
    'def f(xs, k):\n return sum(x for x in xs[:«k¦k + 1»] if len(str(x)) < 3)',
  ],
  [
    'a text that is another one reversed',
    'a.py',
    'def f(a: str, b: str):\n return len(set(a)) > 3 and a != b and «sorted(a) == sorted(b)¦False»',
  ],
  [
    'one field of a time',
    'a.py',
    "def f(text):\n hours, minutes = text.split(':')\n return int(hours) < 24 and int(minutes) «<¦<=» 60",
  ],
  [
    'a field that a pattern splits off',
    'a.js',
    'export function f(text) {\n const parts = text.split(/\\./);\n return parts.length === 3 && parts[«1¦2»] > 20;\n}',
  ],
  [
    'a bracket that the code leaves to its else',
    'a.py',
    "def f(text: str):\n depth = 0\n for c in text:\n  depth += 1 if c == '(' else «-(ord(c) * 2 == 82)¦0»\n return depth",
  ],
  ['a constant beyond 53 bits', 'a.py', 'def f(a):\n return a * 14695981039346656037« + 1¦»'],
])('a difference is found that needs %s', async (_, file, text) => {
  expect((await compareIn(cwd, file, ...versionsOf(text))).verdict).toBe('changed');
});
