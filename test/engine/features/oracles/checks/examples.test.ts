import { expect, it } from 'vitest';
import { looksLike } from '../../../../../engine/experiments/checks/check-example';
import { verified } from './verifying';

it('runs doctests with the lines before them, and calls in prose', async () => {
  const { statuses } = await verified({
    'm.py': `
      def half(n: int) -> float:
          """Halves. \`half(4)\` returns 2. \`half(8)\` returns 3 if it rains.

          >>> six = half(12)
          >>> six + 1
          8.0
          >>> half(0.66667)
          0.333
          >>> half(2)  # doctest: +SKIP
          7
          >>> half(None)
          Traceback (most recent call last):
              ...
          TypeError: unsupported operand
          >>> half(missing)
          1
          """
          return n / 2
    `,
  });
  expect(statuses).toEqual({
    '(six + 1) == 8.0': 'violated: returned 7.0',
    'half(0.66667) == 0.333': 'unchecked',
    'half(missing) == 1': 'unchecked',
    'half(None)': 'holds',
    'half(4) == 2': 'holds',
  });
});

it('runs @example blocks as a user of the package writes them', async () => {
  const { statuses } = await verified({
    'm.ts': `
      /**
       * @example
       * import * as lib from 'lib';
       * const xs = [1, 2];
       * lib.doubled(xs);
       * // => [
       * //   2, 4
       * // ]
       * console.log(doubled([3]).length); // 2
       * doubled([]) // 0 items
       */
      export const doubled = (xs: number[]): number[] => xs.map((x) => 2 * x);
      /** \`roll(6)\` returns 7. */
      export const roll = (sides: number): number => Math.random() * sides;
    `,
  });
  expect(statuses).toEqual({
    'JSON.stringify(doubled(xs)) === JSON.stringify([ 2, 4 ])': 'holds',
    'doubled([3]).length === 2': 'violated: returned 1',
    'roll(6) === 7': 'unchecked',
  });
});

it('runs the rows of a Javadoc table', async () => {
  const { statuses } = await verified({
    'Text.java': `
      public class Text {
        /**
         * <pre>
         * Text.twice(null)  = NullPointerException
         * Text.twice(*)     = "xx"
         * Text.twice("ab")  = "abab"
         * Text.twice(" ")   = " "
         * </pre>
         */
        public static String twice(String text) { return text.concat(text); }
      }
    `,
  });
  expect(statuses).toEqual({
    'Text.twice(null)': 'holds',
    '"abab".equals(Text.twice("ab"))': 'holds',
    '" ".equals(Text.twice(" "))': 'violated: returned "  "',
  });
});

it.each([
  ['np.float64(0.5)', '0.5', true],
  ['{ b: 1, a: 2 }', '{a: 2, b: 1}', true],
  ['[ [ 1, 2 ], [ 3 ] ]', '[[1], [2, 3]]', false],
  ['[ 2, 1 ]', '[1, 2]', false],
  ["'a b'", "'ab'", false],
])('%s is written like %s: %s', (shown, expected, isAlike) => {
  expect(looksLike(shown, expected)).toBe(isAlike);
});
