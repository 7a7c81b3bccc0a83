import { afterAll, describe, expect, test } from 'vitest';
import { RunnerPool } from '../../../../../engine/experiments/runner-pool';
import { checkChanges } from '../../../../../engine/features/changes/check-changes';
import { hasJava } from '../../../../support/java';
import { makeProject, snapshot, writeFiles } from '../../../../support/project';

const pool = new RunnerPool();
afterAll(() => pool.close());
const cwd = makeProject({}, 'project', afterAll);
const imports =
  'import java.util.*; import java.util.stream.*; import java.math.*; import java.time.*; import java.nio.file.*;';

/** `«old¦new»` marks an edit. */
async function check(members, more = {}) {
  const [old, now] = ['$1', '$2'].map(
    (side) => `${imports}\npublic class A {\n${members.replace(/«(.*?)¦(.*?)»/gs, side)}\n}\n`,
  );
  writeFiles(cwd, { 'A.java': now });
  const before = snapshot(cwd);
  const report = await checkChanges(
    { cwd, paths: ['A.java'], baseline: { kind: 'text', text: old, label: 'before' }, ...more },
    { pool },
  );
  expect(snapshot(cwd)).toEqual(before);
  return report;
}

describe.runIf(hasJava)('a lone Java file', () => {
  test.each([
    ['overflow', 'static long f(int a, int b) { return «(long) a * b¦a * b»; }', /\d{5}/],
    ['null', 'static boolean f(String s) { return «"a".equals(s)¦s.equals("a")»; }', /f\(null\)/],
    [
      'boxing',
      'static boolean f(Integer a, Integer b) { return «a.intValue() == b.intValue()¦a == b»; }',
      /f\((null, |(-?\d{3,}), \2)/,
    ],
    [
      'scale',
      'static BigDecimal f(BigDecimal a) { return «a.setScale(2, RoundingMode.HALF_UP)¦a.setScale(2, RoundingMode.HALF_EVEN)»; }',
      /\.\d\d5"/,
    ],
    [
      'a narrow range',
      'static int f(double x) {\n«¦if (x * x + x > 70000.25 && x * x + x < 70000.5) return 2;»\nreturn 1; }',
      /26[45]\.0/,
    ],
    [
      'a record',
      [
        'record P(int x, String name) { P { if (x < 0) throw new IllegalArgumentException(); } }',
        'static Optional<String> f(List<P> all) { return all.stream().filter(p -> p.x() «>¦>=» 7).map(P::name).findFirst(); }',
      ].join('\n'),
      /new A\.P\(7|f\(all\)/,
    ],
    [
      'a date at a bound',
      'static boolean f(LocalDate born, LocalDate on) { return «Period.between(born, on).getYears()¦on.getYear() - born.getYear()» < 25; }',
      /LocalDate\.parse/,
    ],
    [
      'a text of a strict form',
      [
        'record M(int n, String code) { M { if (!code.matches("[A-Z]{3}")) throw new IllegalArgumentException(); } }',
        'static int f(M m) { return m.n() «/ 2¦>> 1»; }',
      ].join('\n'),
      /"[A-Z]{3}"/,
    ],
    [
      'a generic method',
      'static <T extends Comparable<T>> T f(List<T> all) { return Collections.«max¦min»(all); }',
      /f\(/,
    ],
    [
      'an argument that is changed',
      'static List<Integer> f(List<Integer> all) { var copy = «new ArrayList<>(all)¦all»; Collections.sort(copy); return copy; }',
      /f\(/,
    ],
    [
      'static state',
      'private static int count;\nstatic int next() { return count; }\nstatic void f() { count «+= 1¦= 1»; }',
      /A\.f\(\)/,
    ],
    [
      'private state',
      'private final Deque<Integer> held = new ArrayDeque<>();\nvoid f(int n) { held.«push¦add»(n); }\nint take() { return held.pop(); }',
      /\.f\(/,
    ],
    [
      'the order of effects',
      [
        'interface Sink { void save(String s); void send(String s); }',
        'static void f(Sink sink, String s) { «sink.save(s); sink.send(s);¦sink.send(s); sink.save(s);» }',
      ].join('\n'),
      /f\(sink/,
    ],
    [
      'a handler',
      [
        'interface Source { int read() throws java.io.IOException; }',
        'static int f(Source s) { try { return s.read(); } catch (java.io.IOException e) { return «0¦-1»; } }',
      ].join('\n'),
      /f\(s\)/,
    ],
    [
      'a file',
      'static void f(Path p) throws Exception { Files.writeString(p, "x"«¦, StandardOpenOption.APPEND, StandardOpenOption.CREATE»); }',
      /f\(/,
    ],
    [
      'a private method, through its caller',
      'private static int g(int n) { return n «>¦>=» 10 ? 1 : 0; }\nstatic int f(int n) { return g(n * 2); }',
      /A\.f\(5\)/,
    ],
  ])('is changed by %s', async (_, members, call) => {
    const { functions } = await check(members);
    expect(functions).toMatchObject([{ verdict: 'changed', witness: { call: expect.stringMatching(call) } }]);
  });

  test.each([
    [
      'a loop for a stream',
      [
        'static Map<String, Long> f(List<String> all) {',
        '«Map<String, Long> m = new HashMap<>();',
        'for (String s : all) m.merge(s, 1L, Long::sum);',
        'return m;¦return all.stream().collect(Collectors.groupingBy(s -> s, Collectors.counting()));» }',
      ].join('\n'),
    ],
    ['a renamed field', 'private int «n¦count»;\nvoid add(int k) { «n¦count» += k; }\nint get() { return «n¦count»; }'],
    [
      'a switch',
      [
        'enum C { R, G, B }',
        'static int f(C c) {',
        '«switch (c) { case R: return 1; case G: return 2; default: return 3; }¦return switch (c) { case R -> 1; case G -> 2; default -> 3; };» }',
      ].join('\n'),
    ],
    [
      'a pattern',
      [
        'static int f(Object o) {',
        '«if (o instanceof String) return ((String) o).length();',
        'return 0;¦if (!(o instanceof String s)) return 0;',
        'return s.length();» }',
      ].join('\n'),
    ],
    [
      'the clock and chance',
      'static String f() { «return UUID.randomUUID() + " " + Instant.now();¦var id = UUID.randomUUID(); return id + " " + Instant.now();» }',
    ],
    [
      'a formula for a loop',
      'static long f(int n) {\n«long s = 0;\nfor (long i = 1; i <= n; i++) s += i;\nreturn s;¦return n < 1 ? 0 : (long) n * (n + 1L) / 2;» }',
    ],
    [
      'a private method that its caller hides',
      'private static int g(int n) { return «n¦Math.abs(n)»; }\nstatic int f(int n) { return g(n & 255); }',
    ],
  ])('is preserved by %s', async (_, members) => {
    const { verdict, functions } = await check(members);
    expect(functions.filter((each) => each.verdict !== 'preserved')).toEqual([]);
    expect(verdict).toBe('preserved');
  });

  test.each([
    ['a lock', 'private int n;\n«synchronized ¦»int f() { return ++n; }', /no longer runs under a lock/],
    [
      'private state that nothing reads',
      'private int n;\nvoid f() { n += «1¦2»; }',
      /leaves the private a\.n different/,
    ],
    ['an annotation', '@interface Tx {}\n«@Tx ¦»int f() { return 1; }', /annotations changed/],
    [
      'a refused write',
      'static void f() { try { Files.writeString(Path.of("out.txt"), «"a"¦"b"»); } catch (Exception e) { } }',
      /refused|reached/,
    ],
  ])('is in doubt over %s', async (_, members, reason) => {
    expect((await check(members)).functions).toMatchObject([
      { verdict: 'inconclusive', reason: expect.stringMatching(reason) },
    ]);
  });

  test.each([
    ['«¦public int hashCode() { return 1; }»', 'inconclusive'],
    ['enum Size { S«¦, M» }', 'inconclusive'],
    ['@interface Data {}\n@Data static class B {\n«¦int n;»\n}', 'inconclusive'],
    ['«¦private int n;\nint one() { return 1; }»', 'preserved'],
  ])('adding %j is %s', async (members, verdict) => {
    expect((await check(members)).verdict).toBe(verdict);
  });

  test('a harmless edit is not blamed for a harmful one beside it', async () => {
    const { functions } = await check(
      'private int n;\nvoid add(int k) { n += «k¦2 * k»; }\nint get() { return «n¦0 + n»; }',
    );
    expect(functions.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual(['A.add changed', 'A.get preserved']);
  });

  test.each([
    ['a loop that never ends', 'while (n != -5) { n |= 1; }', /does not finish/],
    ['a loop with no marks in it', 'IntStream.iterate(0, Math::abs).sum();', /does not finish/],
    ['an exit', 'System.exit(3);', /exits with status 3/],
    ['a full heap', 'long[][] all = new long[64][20_000_000]; n = all.length;', /runs out of memory/],
  ])('%s is an outcome, and the next check works', async (_, statement, reason) => {
    expect((await check(`static int f() { int n = 1;\n«¦${statement}»\nreturn n; }`)).functions[0]?.reason).toMatch(
      reason,
    );
    expect((await check('static int f(int n) { return «n + n¦2 * n»; }')).verdict).toBe('preserved');
  });

  test("code that does not compile gets the compiler's message at its line", async () => {
    const { files } = await check('static int f(int n) {\nreturn «n¦"n"»; }');
    expect(files).toMatchObject([
      { state: 'rejected', problem: { cause: expect.stringMatching(/^Line 4 .*incompatible types/) } },
    ]);
  });

  test('a call that the user gives is tried on both versions', async () => {
    const members =
      'private int n;\nvoid add(String s) { n += s.hashCode() == 99162322 ? «1¦2» : 0; }\nint get() { return n; }';
    const { inputs } = await check(members, {
      inputs: ['A a = new A(); a.add("hello")', 'new A().add("x")', 'new A().add(1)'],
    });
    expect(inputs?.map(({ outcome }) => outcome)).toEqual(['differs', 'same', 'not-run']);
  });
});
