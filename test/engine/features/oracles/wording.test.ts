import { describe, expect, it } from 'vitest';
import { suggested } from './suggesting';

const inJava = (tag: string, signature: string) =>
  suggested({
    'Shelf.java': `import java.util.*;
      public abstract class Shelf extends AbstractList<String> {
        public static final int LIMIT = 9;
        public boolean isLocked() { return false; }
        public int getWidth() { return 1; }
        /** ${tag} */
        public abstract ${signature};
      }`,
  });

describe('conditions for an exception', () => {
  it.each([
    ['if the list is empty or has more than one element', '', 'this.isEmpty() || this.size() > 1'],
    ['If null is passed in', 'int count, String label', 'label == null'],
    ['if the step is not strictly positive', 'double step', 'step <= 0'],
    ['if {@code p} is outside [0, 1]', 'double p', '!(p >= 0 && p <= 1)'],
    ['if {@code p} is not in the range (0, 1]', 'double p', '!(p > 0 && p <= 1)'],
    ['if the lengths differ', 'int[] xs, int[] ys', 'xs.length != ys.length'],
    ['if either argument is null', 'String a, int n, Object b', 'a == null || b == null'],
    ['if the maximum size is less than one', 'int maxSize, int step', 'maxSize < 1'],
    ['if any name in the list is null', 'List<String> names', 'names.stream().anyMatch(each -> each == null)'],
    ['if {@code from + count > data.length}', 'byte[] data, int from, int count', 'from + count > data.length'],
    [
      'if the index is out of range ({@code index < 0 || index >= size()})',
      'int index',
      'index < 0 || index >= this.size()',
    ],
    ['if count exceeds {@link #LIMIT}', 'int count', 'count > Shelf.LIMIT'],
    ['if amount is negative', 'java.math.BigInteger amount', 'amount.signum() < 0'],
    ['{@code step} must be positive', 'int step', 'step <= 0'],
    ['if this shelf is locked', '', 'this.isLocked()'],
    ['if the width of other is negative', 'Shelf other', 'other.getWidth() < 0'],
  ])('%s', async (text, parameters, expression) => {
    const found = await inJava(`@throws IllegalStateException ${text}`, `void act(${parameters})`);
    expect(found).toEqual([`IllegalStateException: ${expression}`]);
  });
});

describe('preconditions and postconditions', () => {
  it.each([
    [
      '@param label the label to show, must not be null or empty',
      'void act(String label)',
      'pre: label != null && !label.isEmpty()',
    ],
    ['@param n the number of points, must be positive', 'void act(int n)', 'pre: n > 0'],
    ['@param month the month, from 1 to 12', 'void act(int month)', 'pre: month >= 1 && month <= 12'],
    ['@return true if the shelf is empty', 'boolean bare()', 'post: this.isEmpty() ? result : !result'],
    [
      '@return the position, or -1 if text is null',
      'int find(String text)',
      'post: text == null ? result == -1 : true',
    ],
    ['@return the label, never null', 'String label()', 'post: result != null'],
    ['@return this, for chaining', 'Shelf tidy()', 'post: result == this'],
  ])('%s', async (tag, signature, oracle) => {
    expect(await inJava(tag, signature)).toEqual([oracle]);
  });
});

describe('no oracle is better than a wrong one', () => {
  it.each([
    '@param text the text, may be null',
    '@param count how many, defaults to 10',
    '@param count the strength; values above 1 are clamped',
    '@param count the limit, must be positive, or -1 for no limit',
    '@param gone the old name, must not be null',
    '@throws IllegalStateException if the request times out',
    '@throws IllegalStateException if text is null or malformed',
    '@throws IllegalStateException if count is negative and the cache is cold',
    '@throws IllegalStateException if the timeout is negative',
    '@throws IllegalStateException if count is null',
    '@throws IllegalStateException wenn text null ist',
    '@throws NoSuchThingException if text is null',
    '@return the position, or -1 if there is no match',
    'Once started, always returns 0.',
    '@param count the size. For example, count = 3.',
  ])('%s', async (tag) => {
    expect(await inJava(tag, 'int act(String text, int count)')).toEqual([]);
  });
});

it('never reads "both" as "either", and never loses a guard', async () => {
  const comment =
    'An empty String is returned if n is negative.\n@throws IllegalStateException if both arguments are null';
  const found = await inJava(comment, 'String act(Object a, Object b, int n)');
  expect(found).not.toContain('post: result.isEmpty()');
  expect(found).not.toContain('IllegalStateException: a == null || b == null');
});

describe('Python docstrings', () => {
  it.each([
    ['Google', 'Args:\n    size: How many. Must be positive.\n\nRaises:\n    ValueError: If items is empty.'],
    [
      'NumPy',
      'Parameters\n----------\nsize : int\n    How many. Must be positive.\n\nRaises\n------\nValueError\n    If `items` is empty.',
    ],
    ['Sphinx', ':param int size: how many, must be positive\n:raises ValueError: if ``items`` is empty'],
    [
      'prose',
      '*size* must be positive. Raises :exc:`ValueError` if *items* is\nempty.\n\n>>> take([], 0)  # size must be 0',
    ],
  ])('%s', async (_, body) => {
    const source = `def take(items, size):\n    """Take some.\n\n${body.replace(/^(?=.)/gm, '    ')}\n    """\n`;
    expect(await suggested({ 'take.py': source })).toEqual(['pre: size > 0', 'ValueError: len(items) == 0']);
  });
});

describe('JSDoc and TSDoc', () => {
  it('takes types from the comment in JavaScript', async () => {
    const source = `
      /**
       * @param {number[]} values the samples
       * @param {*} pick a callback
       * @returns {number} the mean, or NaN if values is empty
       * @throws {TypeError} Throws an error if pick is not a function.
       */
      export function mean(values, pick) {}`;
    expect(await suggested({ 'mean.js': source })).toEqual([
      'post: values.length === 0 ? Number.isNaN(result) : true',
      'TypeError: typeof pick !== "function"',
    ]);
  });

  it('takes types from the code in TypeScript', async () => {
    const source = `
      /**
       * @param seen - The names so far. Must not be empty.
       * @throws {@link RangeError} when \`limit\` is negative
       */
      export const trim = (seen: Set<string>, limit: number): void => {};`;
    expect(await suggested({ 'trim.ts': source })).toEqual(['pre: seen.size !== 0', 'RangeError: limit < 0']);
  });
});

describe('the fields of an argument', () => {
  it('are read by their declared types', async () => {
    const source = `
      interface Options { step: number }
      /** @throws {RangeError} if options.step is negative */
      export function walk(n: number, options: Options) {}`;
    expect(await suggested({ 'walk.ts': source })).toEqual(['RangeError: options.step < 0']);
  });

  it('break no rule while they are left out', async () => {
    const source = `
      /**
       * @param {Object} [options]
       * @param {number} [options.step]
       * @throws {RangeError} \`options.step\` must be greater than 0
       */
      export function walk(n, options) {}`;
    expect(await suggested({ 'walk.js': source })).toEqual([
      'RangeError: options !== undefined && options.step !== undefined && options.step <= 0',
    ]);
  });
});
