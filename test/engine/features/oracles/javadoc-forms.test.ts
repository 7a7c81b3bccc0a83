import { describe, expect, test } from 'vitest';
import { suggestOracles } from '../../../../engine/features/oracles/suggest-oracles';
import { java } from '../../../../engine/languages/java/java';
import { hasJava, otherJdks } from '../../../support/java';
import { dedent, makeProject } from '../../../support/project';
import { inShort, suggested } from './suggesting';

const method = (comment: string) =>
  `class A {\n${dedent(comment)}\nstatic String f(String text, int count) { return text; }\n}`;

async function partsOf(comment: string) {
  const outline = await java.contracts?.outline('A.java', method(comment));
  return outline?.functions[0]?.doc.map(({ slot, text, startLine }) => [
    slot,
    text.replace(/\s+/g, ' ').trim(),
    startLine,
  ]);
}

describe('a Markdown comment', () => {
  test('gives what the traditional form gives', async () => {
    const traditional = await suggested({
      'A.java': method(`
        /**
         * @param text the text, must <b>not</b> be {@code null}
         * @return the result, never {@code null}
         * @throws IllegalArgumentException if {@code count} is negative
         */
      `),
    });
    const markdown = method(`
      /// @param text the text, must **not** be \`null\`
      /// @return the result, _never_ \`null\`
      /// @throws IllegalArgumentException if \`count\` is [negative](https://example.invalid)
    `);
    expect(traditional).toHaveLength(3);
    expect(await suggested({ 'A.java': markdown })).toEqual(traditional);
  });

  test.each([
    ['a [String], or [#size()], or [the list][java.util.List]', 'a `String`, or `size()`, or the list'],
    ['in [0, 1], as a[i] and int[] are', 'in [0, 1], as a[i] and int[] are'],
    ['a * b * c, max_item_count and 2*n*m', 'a * b * c, max_item_count and 2*n*m'],
    ['`a<b && c>d`, `*x*`, \\*y\\* and */', '`a<b && c>d`, `*x*`, *y* and */'],
  ])('reads %s', async (written, read) => {
    expect(await partsOf(`/// @return ${written}`)).toEqual([['return', read, 2]]);
  });

  test('leaves out examples, and keeps its lines', async () => {
    const parts = await partsOf(`
      /// Pads.
      ///
      ///     @param text must be null
      ///
      /// ~~~
      /// @throws Error always
      /// ~~~
      /// @param count is positive
    `);
    expect(parts).toEqual([
      ['description', 'Pads.', 2],
      ['param', 'is positive', 9],
    ]);
  });

  test.each([
    ['/// @return first\n\n/// @return second\n// A note.', 'second'],
    ['/** @return first */\n///CLOVER:OFF\n/* A note. */', 'first'],
    ['/** @return first */\n/// @return second', 'second'],
    ['/// @return first\n/** @return second */', 'second'],
    ['int other; /// @return first', undefined],
  ])('%j is documented by %s', async (comment, text) => {
    expect((await partsOf(comment))?.[0]?.[1]).toBe(text);
  });

  test('is also what explaining a failure reads', async () => {
    expect((await java.loadSyntax()).functions(method('/// Pads the *text*.'))[0]?.doc).toBe('Pads the text.');
  });
});

describe('a record', () => {
  const source = `
    /**
     * @param low must be positive
     */
    public record Range(int low, int high) {
        /** @throws IllegalArgumentException if {@code low} is greater than {@code high} */
        public Range {
            if (low > high) throw new IllegalArgumentException();
        }

        public Range(int high) { this(0, high); }

        /// @throws NullPointerException if \`value\` is \`null\`
        public record Box<T>(T value) {
            public Box(T value) { this.value = java.util.Objects.requireNonNull(value); }
        }

        /// @throws IllegalArgumentException if \`size\` is negative
        public record Plain<T>(int size, java.util.List<T> items) {}
    }
  `;

  test('has the docs of its header and of its canonical constructor, written or not', async () => {
    const { functions } = await suggestOracles({ cwd: makeProject({ 'Range.java': source }), paths: ['.'] });
    expect(functions.map(({ name, location, oracles }) => [name, location.startLine, ...oracles.map(inShort)])).toEqual(
      [
        ['Range.Range', 6, 'pre: low > 0', 'IllegalArgumentException: low > high'],
        ['Range.Box.Box', 14, 'NullPointerException: value == null'],
        ['Range.Plain.Plain', 18, 'IllegalArgumentException: size < 0'],
      ],
    );
  });

  test.runIf(hasJava)('is checked by calling that constructor', async () => {
    const request = { cwd: makeProject({ 'Range.java': source }), paths: ['.'], verify: true };
    const { functions } = await suggestOracles({ ...request, overrides: { java: { home: otherJdks.at(-1) } } });
    const statuses = functions.flatMap(({ oracles }) => oracles.map(({ status }) => status));
    expect(statuses).toEqual(['holds', 'holds', 'holds', 'violated']);
  });
});
