import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compileJava } from '../../../../bench/oracles/compiling/java';
import { compilePython } from '../../../../bench/oracles/compiling/python';
import { compileTypeScript } from '../../../../bench/oracles/compiling/typescript';
import { Random } from '../../../../engine/experiments/inputs/random';
import { legalTokens, spell } from '../../../../engine/features/oracles/grammar/legal-tokens';
import { draftOf } from '../../../../engine/features/oracles/grammar/parse-oracle';
import { readTokens } from '../../../../engine/features/oracles/grammar/read-tokens';
import type { Scorer } from '../../../../engine/features/oracles/scorers/scorer';
import { suggestFiles } from '../../../../engine/features/oracles/suggest-files';
import { suggestOracles } from '../../../../engine/features/oracles/suggest-oracles';
import { conditionsOf, partsOf } from '../../../../engine/languages/oracle-tree';
import { oraclesReportSchema } from '../../../../engine/reports/oracles';
import { makeProject } from '../../../support/project';

/** Takes any legal token, so that what it builds is whatever the grammar lets through, written out and read back. */
function wanderer(seed: number): Scorer {
  const random = new Random(seed);
  const weights: Record<string, number> = { end: 12, result: 6 };
  const weightOf = (text: string) => weights[text] ?? (/^[-+*/%&|^]$|<<|>>/.test(text) ? 0.2 : 1);
  return {
    name: 'wanderer',
    origin: 'model',
    read(question) {
      let draft = draftOf(question, []);
      while (draft && !draft.oracle && draft.tokens.length < 30) {
        const legal = legalTokens(question, draft);
        if (legal.length === 0) return [];
        const token = random.pick(legal, (each) => weightOf(spell(question.scope, each)));
        draft = draftOf(question, [...draft.tokens, token]);
      }
      if (!draft?.oracle) return [];
      const text = draft.tokens.map((token) => spell(question.scope, token).replace(/\(_.*/, '(')).join(' ');
      const written = readTokens(question, text);
      expect(written, text).toMatchObject({ kind: 'accepted' });
      return written.kind === 'accepted' ? [written] : [];
    },
  };
}

const sentences = 'A string, a number, an array or a Box of 2.5, "ab", -1, LIMIT or an Error. '.repeat(3);
const comment = (exception: string) => `/** ${sentences}\n@return ${sentences}\n@throws ${exception} ${sentences} */`;
const docstring = `"""${sentences}\n\n        :returns: ${sentences}\n        :raises ValueError: ${sentences}\n        """`;

const java = `import java.util.*;
  public abstract class Box<T> implements Collection<T> {
    public static final long LIMIT = 9;
    public abstract boolean isOpen();
    public abstract Box<T> getParent();
    public abstract double getWeight(int unit);
    public abstract boolean hasLabel(String label);
    ${[
      'abstract boolean a(int n, Double x, String s, char c)',
      'abstract Box<T> b(T item, Object any, Box<T> box, boolean flag)',
      'abstract long c(byte[] bytes, String[] names, long n, short m)',
      'abstract <K> K d(Map<K, Integer> map, List<? extends Number> list, K key, Integer n)',
      'static native String e(CharSequence text, double[] xs, Set<String> set, float f)',
    ]
      .map((signature) => `${comment('IllegalStateException')}\n${signature};`)
      .join('\n')}
  }`;
const typescript = `export declare class Box<T> {
    static LIMIT: number;
    size: number;
    parent?: Box<T>;
    isOpen(): boolean;
    hasLabel(label: string): boolean;
    ${[
      'a(n: number, s: string, flag: boolean, x?: number): boolean',
      'b(item: T, any: any, box: Box<T>, other: unknown): Box<T>',
      'c(names: readonly string[], xs: number[] | null, mode: "a" | "b", s: string): number',
      'd<K>(map: Map<K, number>, set: Set<string>, key: K, call: () => void): K | undefined',
    ]
      .map((signature) => `${comment('{RangeError}')}\n${signature};`)
      .join('\n')}
  }`;
const python = `class Box:
    LIMIT = 9
    def __len__(self): return 0
    def is_open(self): return True
    def a(self, n: int, s: str, any, *rest) -> bool:
        ${docstring}
    @staticmethod
    def b(box: "Box", table: dict[str, int], xs: list[float] | None = None):
        ${docstring}
`;

describe('whatever the grammar lets through', () => {
  it.each([
    ['Box.java', java, compileJava],
    ['box.ts', typescript, compileTypeScript],
    ['box.py', python, compilePython],
  ])('compiles, in %s', async (name, text, compile) => {
    const cwd = makeProject({ [name]: text });
    const files = await suggestFiles({ cwd, paths: [name] }, { scorer: wanderer(1) });
    const functions = files.flatMap((file) => file.functions);
    expect(functions.flatMap(({ suggestions }) => suggestions).length).toBeGreaterThan(5);
    expect(await compile(files, makeProject({}))).toEqual([]);
    for (const { target, suggestions } of functions) {
      for (const { oracle } of suggestions) {
        const nodes = conditionsOf(oracle)
          .flatMap(partsOf)
          .map(({ node }) => node);
        expect(nodes.includes('result') || nodes.includes('unchanged')).toBe(oracle.kind === 'post');
        expect(nodes.includes('this') && target.isStatic).toBe(false);
      }
    }
  });
});

it('reads any comment without an error', async () => {
  const pieces =
    `@param @return @throws {@code {@link {@inheritDoc} { } < > <p> <pre> </pre> &lt; &#0; \` \`\`\` [ ] ( ) . , : :: -
    n s Args: Raises: Returns: Parameters ---------- :param :raises :type >>> .. ValueError if is not null or must be 0 -1
    between constructor __proto__ é 𝒳 ' \\ *`.split(/\s+/);
  const piece = fc.oneof(
    fc.constantFrom(...pieces),
    fc.constantFrom('\n', '\n    ', '\n\n', '\t'),
    fc.string({ maxLength: 3 }),
  );
  const cwd = makeProject({});
  const property = fc.asyncProperty(fc.array(piece, { maxLength: 40, size: 'max' }), async (parts) => {
    const text = parts.join(' ');
    const unsaved = {
      [`${cwd}/A.java`]: `class A { /** ${text} */ int a(int n, String s) { return 0; } }`,
      [`${cwd}/a.js`]: `/** ${text} */ function a(n, s) {}`,
      [`${cwd}/a.py`]: `def a(n, s):\n    r"""${text} """\n`,
    };
    const report = oraclesReportSchema.parse(await suggestOracles({ cwd, paths: Object.keys(unsaved), unsaved }));
    expect(report.outcome).toBe('suggested');
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
