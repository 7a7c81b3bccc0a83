import { join } from 'node:path';
import { expect, test } from 'vitest';
import { java } from '../../../../../engine/languages/java/java';
import { createRunner, hasJava, looseProject } from '../../../../support/java';

const odd = `import java.util.*; import java.util.function.*;
public class Odd<T> {
  sealed interface S permits P, Q {}
  record P(int x) implements S { P { if (x < 0) throw new IllegalArgumentException(); } }
  record Q(String... s) implements S {}
  enum E { A { int f() { return 1; } }, B; int f() { return 0; } }
  final int k; Odd() { this(1); } Odd(int a) { super(); if (a > 0) k = 1; else k = 2; }
  int a(int[] v, int n, long m, Character c) {
    outer: for (int i = 0; i < n; i++) for (int j : v) { if (j == c) continue outer; else if (j > m) break outer; }
    int z; while ((z = n--) > 0); do n++; while (n < 3); byte b = n > 1 ? 1 : (byte) 2;
    switch (n) { case 1: case 2: int y = 3; n += y; break; default: }
    int w = switch (n) { case 1, 2 -> 3; case 4 -> { yield 5; } default -> throw new Error(); };
    int u = switch (n) { case 1: yield 2; default: yield 3; };
    if (n > 2) switch (n) { case 1 -> System.out.println(); default -> n++; }
    IntUnaryOperator o = q -> switch (q) { case 1 -> 2; default -> q; };
    Runnable r = () -> System.out.println(w);
    Consumer<List<T>> cl = l -> l.clear(); Supplier<Runnable> sr = () -> () -> { return; };
     Function<Integer, Function<Integer, Boolean>> g = p -> s -> p > s && s != 0;
    synchronized (this) { assert n > 0 : "x"; }
    try (var in = new java.io.StringReader("")) { in.read(); } catch (final java.io.IOException | RuntimeException e) { } finally { n = 0; }
    for (;;) { if (n == 0) return z + w + u + b; } }
  static <U extends Comparable<U>> U b(U x, final U y, Object... rest) {
    class L { int f() { return rest.length; } }
    Object o = new Object() { public String toString() { return "" + x; } };
    if (o instanceof String s && s.isEmpty() || !(o instanceof final Integer i) || i > 2) return x; return x.compareTo(y) > 0 ? x : y; }
  int c(int v[])[] { return v; }
  short d(boolean t) { while (true) { if (t) return 1; } }
  String e(S s) { return s instanceof P p ? """
     a""" + p.x() : (String) null; }
}
`;

test.runIf(hasJava)(
  'a file of unusual constructs still compiles and passes its test with every mark in it',
  async () => {
    const check = 'class OddTest { @org.junit.jupiter.api.Test void b() { assert Odd.b("a", "b").equals("a"); } }';
    const cwd = await looseProject({ 'Odd.java': odd, 'OddTest.java': check });
    const [file, runner] = [join(cwd, 'Odd.java'), await createRunner(cwd, 'OddTest.java')];
    const functions = (await java.loadSyntax()).definitions(odd).filter(({ kind }) => kind === 'function');
    const recording = { file, functions, changedLines: [], traced: { startLine: 6, endLine: 99 }, seed: 0 };
    const session = await runner.open({
      files: [join(cwd, 'OddTest.java')],
      seed: 0,
      overlay: new Map([[file, odd]]),
      recording,
    });
    const results = await session.run(
      session.tests.map(({ id }) => id),
      { record: 'boundaries', testSeconds: 10 },
    );
    await session.close();
    await runner.close?.();
    expect(results).toMatchObject([{ status: 'passed', recorded: { calls: [{ ending: 'returned', result: '"a"' }] } }]);
  },
);
