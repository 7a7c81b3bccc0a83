import { describe, expect, it } from 'vitest';
import { java } from '../../../../engine/languages/java/java';
import { javaTesting } from '../../../../engine/languages/java/testing/java-testing';
import { dedent } from '../../../support/project';

const syntax = await java.loadSyntax();

/** The one-line body of a method, as each mutation leaves it. */
function mutantsOf(parameters: string, body: string): string[] {
  const text = `class A {\nint low, high; String label;\nObject f(${parameters}) {\n${body}\n}\n}`;
  return syntax
    .mutations(text, { startLine: 3, endLine: 5 })
    .map((edit) => (text.slice(0, edit.start) + edit.text + text.slice(edit.end)).split('\n')[3] ?? '');
}

describe("Java's outline", () => {
  const source = dedent(`
    class Cart {
        static final IntPredicate BULK = count -> count > 9;
        /** Starts
         * empty. */
        @Inject
        Cart(final int size) {}
        void add(String item) { items.forEach(each -> log(each)); }
        void add(String item,
                 int count) {
            if (count > 0) {
                put(item,
                    count);
            }
        }
        Iterator<String> iterator() {
            return new Iterator<>() { public String next() { return ""; } };
        }
        interface Rule { int price(); }
        enum Tax { FULL { int rate() { return 20; } } }
        record Line(int count) { Line { check(count); } }
    }`);

  it('names overloads, constructors, nested classes and lambdas as a person would', () => {
    const functions = syntax.functions(source);
    expect(functions.map(({ name, parameters, startLine }) => `${startLine} ${name}${parameters}`)).toEqual([
      '2 Cart.BULK(count)',
      '5 Cart.Cart(int size)',
      '7 Cart.add(String item)',
      '8 Cart.add(String item, int count)',
      '15 Cart.iterator()',
      '16 Cart.iterator.next()',
      '19 Cart.Tax.FULL.rate()',
      '20 Cart.Line.Line()',
    ]);
    expect(functions[1]?.doc).toBe('Starts\nempty.');
  });

  it('finds the statement at a line, less its block', () => {
    expect(syntax.statementAt(source, 10)).toEqual({ startLine: 10, endLine: 10 });
    expect(syntax.statementAt(source, 12)).toEqual({ startLine: 11, endLine: 12 });
  });

  it('reads the constants and the constant calls of a fragment', () => {
    expect(syntax.literals('if (name.equals("pen") && count == 10L) return \'x\';')).toEqual(['pen', '10', 'x']);
    expect(syntax.constantCalls('check(Tax.on( 5 ), cart.add(1), Tax.on(n));')).toEqual(['Tax.on(5)']);
  });
});

describe("Java's mutations", () => {
  it.each([
    ['int a, int b', 'return a > b;', 'return a >= b;'],
    ['int a, int b', 'return a / b;', 'return (double) a / b;'],
    ['long a', 'return sum() / a;', 'return (double) sum() / a;'],
    ['List<String> a', 'return a.get(a.size());', 'return a.get(a.size() - 1);'],
    ['Mode m', 'return m == Mode.ON ? Mode.ON : Mode.OFF;', 'return m == Mode.ON ? Mode.OFF : Mode.OFF;'],
    ['int a', 'switch (a) { case 1: a++; default: a--; }', 'switch (a) { case 1: a++; break; default: a--; }'],
    ['String a, String b', 'return a == b;', 'return a.equals(b);'],
    ['String s', 's.trim();', 's = s.trim();'],
    ['String s, int n', 'return s.substring(n);', 'return s.substring(n + 1);'],
    ['int a', 'return Math.min(a, low);', 'return Math.max(a, low);'],
    ['int a', 'return this.low;', 'return this.high;'],
    ['boolean on', 'if (on) return 1; return 2;', 'if (!on) return 1; return 2;'],
  ])('in f(%s), mend `%s` as `%s`', (parameters, body, mended) => {
    expect(mutantsOf(parameters, body)).toContain(mended);
  });

  it('propose nothing that plainly cannot compile', () => {
    const mutants = mutantsOf('int a, int b, String s', '{ int gone = 5; } return s + a;').join('\n');
    expect(mutants).toContain('return s + b;');
    expect(mutants).not.toMatch(/s - a|s \* a|s \+ s|b \+ a|s \+ gone/);
  });
});

describe("Java's test files", () => {
  it.each([
    ['src/test/java/Checks.java', 'class Checks {\n @ParameterizedTest void a() {} }', true],
    ['src/test/java/ListTest.java', 'class ListTest extends CollectionContract {}', true],
    ['src/test/java/Old.java', 'public class Old extends junit.framework.TestCase {}', true],
    ['src/test/java/TestData.java', 'class TestData {\n // Not a @Test\n}', false],
    ['src/main/java/BloodTest.java', 'class BloodTest extends Sample {}', false],
  ])('%s: %s', (path, text, holds) => {
    expect(javaTesting.holdsTests(path, () => text)).toBe(holds);
  });

  it("tell a test's helpers from product code in a package named test", () => {
    expect(javaTesting.supportsTests('src/testFixtures/java/Data.java')).toBe(true);
    expect(javaTesting.supportsTests('src/main/java/lab/test/BloodTest.java')).toBe(false);
  });
});
