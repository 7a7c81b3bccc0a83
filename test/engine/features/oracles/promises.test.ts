import { describe, expect, it } from 'vitest';
import { suggestOracles } from '../../../../engine/features/oracles/suggest-oracles';
import { makeProject } from '../../../support/project';
import { suggested } from './suggesting';

const inScript = (comment: string, signature: string) =>
  suggested({
    'a.ts': `interface Item { name: string; unitPrice: number }\n/** ${comment} */\nexport declare function ${signature};`,
  });
const inPython = (comment: string, signature: string) =>
  suggested({ 'a.py': `def ${signature}:\n    """${comment}"""\n` });

describe('promises made in passing', () => {
  it.each([
    [
      'Adds a line. Never mutates `cart`.',
      'f(cart: Item[], item: Item): Item[]',
      'JSON.stringify(cart) === cartBefore',
    ],
    ['The original array is left untouched.', 'f(xs: number[], n: number): void', 'JSON.stringify(xs) === xsBefore'],
    [
      'Clips a title to at most `width` characters.',
      'f(title: string, width: number): string',
      'result.length <= width',
    ],
    ['@returns up to `limit` items', 'f(limit: number): Item[]', 'result.length <= limit'],
    ['Returns batches of at most 10 items.', 'f(xs: Item[]): Item[][]', 'result.every((each) => each.length <= 10)'],
    ['Divides `xs` into pages.', 'f(xs: Item[], n: number): Item[][]', 'result.flat().length === xs.length'],
    [
      'Returns the items sorted by price, highest first.',
      'f(xs: Item[]): Item[]',
      'result.slice(1).every((each, at) => result[at]!.unitPrice >= each.unitPrice)',
    ],
    ['@returns the tags, without duplicates', 'f(text: string): string[]', 'new Set(result).size === result.length'],
    ['@returns the path, with no trailing slash', 'f(url: string): string', '!result.endsWith("/")'],
    ['@returns the fee, which is never negative', 'f(days: number): number', 'result >= 0'],
    ['@returns a number between min and max', 'f(min: number, max: number): number', 'result >= min && result <= max'],
  ])('%s', async (comment, signature, expression) => {
    expect(await inScript(comment, signature)).toEqual([`post: ${expression}`]);
  });

  it.each([
    [
      'Returns a frame with the same number of rows as `sales`.',
      'f(sales: pd.DataFrame) -> pd.DataFrame',
      'post: len(result) == len(sales)',
    ],
    ['The result has length len(xs) - n + 1.', 'f(xs: list, n: int) -> list', 'post: len(result) == len(xs) - n + 1'],
    ['Raises ValueError if a is negative.', 'f(a: int, b: int)', 'ValueError: a < 0'],
    ['Raises ValueError if abs(x) > 1.', 'f(x: float)', 'ValueError: abs(x) > 1'],
  ])('%s', async (comment, signature, expected) => {
    expect(await inPython(comment, signature)).toEqual([expected]);
  });

  it.each([
    ['Does not modify the input unless `force` is set.', 'f(xs: number[], force: boolean): void'],
    ['Does not modify the database.', 'f(xs: number[]): void'],
    ['Truncates `text` to at most `max` characters, and appends an ellipsis.', 'f(text: string, max: number): string'],
    ['Reads at most `max` characters and returns their hash.', 'f(text: string, max: number): string'],
    ['Splits `xs` into chunks. A shorter last one is dropped.', 'f(xs: number[], n: number): number[][]'],
    ['Returns the items sorted by relevance.', 'f(xs: Item[]): Item[]'],
    ['Returns the numbers sorted.', 'f(xs: number[], compare: (a: number, b: number) => number): number[]'],
    ['Converts the first letter to upper case.', 'f(text: string): string'],
    ['Returns all subsequences of length `n`.', 'f(xs: number[], n: number): number[][]'],
  ])('gives nothing for: %s', async (comment, signature) => {
    expect(await inScript(comment, signature)).toEqual([]);
  });
});

it('takes an alias, an inferred result and a package’s type from the compiler', async () => {
  const found = await suggested({
    'a.ts': `
      import type { Tags } from './tags';
      import type { Job } from 'queue';
      /** @throws {RangeError} if tags is empty */
      export function first(tags: Tags) { return [...tags][0]; }
      /** @returns a number between 0 and 1 */
      export const share = async (part: number) => part / 100;
      /** @throws {RangeError} if job.retries < 0 */
      export function start(job: Job): void {}
    `,
    'tags.ts': 'export type Tags = ReadonlySet<string>;',
    'node_modules/queue/package.json': '{"name": "queue", "types": "index.d.ts"}',
    'node_modules/queue/index.d.ts': 'export type Job = { retries: number };',
  });
  expect(found).toEqual([
    'RangeError: tags.size === 0',
    'post: result >= 0 && result <= 1',
    'RangeError: job.retries < 0',
  ]);
});

it('says which sentences of a file gave nothing', async () => {
  const cwd = makeProject({
    'a.py': 'def f(n: int):\n    """Counts sheep.\n\n    :param n: Must be positive.\n    """\n',
  });
  const { unread } = await suggestOracles({ cwd, paths: ['a.py'] });
  expect(unread).toMatchObject([{ function: 'f', sentence: 'Counts sheep.', location: { startLine: 2 } }]);
});
