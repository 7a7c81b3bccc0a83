import { existsSync, readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { TestResult } from '../../../../engine/languages/testing';
import { createRunner, hasJava, looseProject, openTests, otherJdks } from '../../../support/java';

const quietly = { record: 'nothing', testSeconds: 60 } as const;
const summary = (results: TestResult[]) =>
  results.map(({ id, status, failure }) => `${id} ${status}${failure ? ` in ${failure.phase}` : ''}`).sort();

describe.runIf(hasJava)("JUnit's tests", () => {
  it('are selected as JUnit discovered them, down to one invocation', async () => {
    const root = await looseProject({
      'Size.java': 'enum Size { SMALL, LARGE }',
      'Contract.java': 'abstract class Contract { @org.junit.jupiter.api.Test void inherited() {} }',
      'BoxTest.java': `
        import org.junit.jupiter.api.*;
        class BoxTest extends Contract {
            @Test @DisplayName("a box #1 fits") void fits() {}
            @Test @Disabled("not yet") void later() {}
            @TestFactory DynamicTest[] made() { return new DynamicTest[] {DynamicTest.dynamicTest("x", () -> {})}; }
            @Nested class Sized {
                @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.EnumSource
                void fits(Size size) { Assertions.assertEquals(Size.SMALL, size); }
            }
            static class Unready {
                @BeforeAll static void start() { throw new IllegalStateException(); }
                @Test void fits() {}
            }
        }`,
    });
    const session = await openTests(root, 'BoxTest.java');
    const ids = session.tests.map(({ id }) => id);
    expect(summary(await session.run(ids, quietly))).toEqual([
      'BoxTest#fits passed',
      'BoxTest#inherited passed',
      'BoxTest#later skipped',
      'BoxTest#made [1] passed',
      'BoxTest$Sized#fits(Size) [1] passed',
      'BoxTest$Sized#fits(Size) [2] failed in call',
      'BoxTest$Unready#fits failed in setup',
    ]);
    expect(await session.run(['BoxTest$Sized#fits(Size) [2]'], quietly)).toMatchObject([
      {
        id: 'BoxTest$Sized#fits(Size) [2]',
        runsAlone: true,
        failure: { message: expect.stringMatching(/SMALL.*LARGE/) },
      },
    ]);
    expect(session.tests.find(({ id }) => id === 'BoxTest#fits')?.aliases).toEqual(
      expect.arrayContaining(['a box #1 fits', 'BoxTest a box #1 fits', 'BoxTest > a box #1 fits']),
    );
  });

  it.each([undefined, ...otherJdks])(
    'give the values of constructors, overloads and lambdas (JDK: %s)',
    async (home) => {
      const root = await looseProject({
        'Order.java': `
        class Order {
            static final java.util.function.IntUnaryOperator TWICE = n -> 2 * n;
            final long size;
            Order(long size) { this.size = size; }
            int price(int unit) { return price(unit, 1); }
            int price(int unit, int fee) {
                return java.util.stream.IntStream.of(unit).map(each -> {
                    int taxed = TWICE.applyAsInt(each);
                    return taxed + fee;
                }).sum();
            }
            static class Plain { int field = 1; }
            @Override public String toString() { throw new AssertionError("never call this"); }
        }`,
        'OrderTest.java': `
        class OrderTest {
            @org.junit.jupiter.api.Test void prices() {
                assert new Order(new Order.Plain().field).price(4) == 0;
            }
        }`,
      });
      const file = join(root, 'Order.java');
      const session = await openTests(root, 'OrderTest.java', { home });
      const [covered] = await session.run(['OrderTest#prices'], { ...quietly, record: 'coverage' });
      const reached = covered?.reached?.filter((piece) => piece.file === file && !piece.topLevel);
      expect(reached?.map(({ line }) => line).sort()).toEqual([2, 4, 5, 7, 8]);

      const spans = [
        ['TWICE', 2, 2],
        ['Order', 4, 4],
        ['price', 6, 11],
      ] as const;
      const watch = spans.map(([name, startLine, endLine]) => ({ file, name, startLine, endLine, calls: 1 }));
      const [watched] = await session.run(['OrderTest#prices'], { ...quietly, record: 'values', watch });
      const shown = watched?.calls?.flat().map((call) => {
        const values = [...call.arguments, ...call.locals].map(({ name, value }) => `${name}=${value}`);
        return `${values.join(' ')} -> ${call.exit.value}`;
      });
      expect(shown).toEqual([
        'n=4 -> 8',
        'this=Order(size=0) size=1 this=Order(size=1) -> Order(size=1)',
        'this=Order(size=1) unit=4 fee=1 each=4 taxed=8 -> 9',
      ]);
    },
  );

  it('all count as running what a static initializer ran once', async () => {
    const root = await looseProject({
      'RateTest.java': `
        class RateTest {
            static class Rates { static final int USUAL = compute();
                static int compute() { return 5; } }
            @org.junit.jupiter.api.Test void first() { assert Rates.USUAL == 5; }
            @org.junit.jupiter.api.Test void second() { assert Rates.USUAL == 5; }
        }`,
    });
    const session = await openTests(root, 'RateTest.java');
    const results = await session.run(['RateTest#first', 'RateTest#second'], { ...quietly, record: 'coverage' });
    expect(results.map(({ reached }) => reached?.find(({ line }) => line === 3)?.testLines)).toEqual([[0], [0]]);
  });

  it('see the text of sources that the compiler found for itself, however they are saved', async () => {
    const named = (name: string) => `class ${name} { static String name() { return "Café"; } }`;
    const root = await looseProject({
      'Latin.java': Buffer.from(named('Latin'), 'latin1'),
      'Marked.java': `\uFEFF${named('Marked')}`,
      'Wide.java': Buffer.from(`\uFEFF${named('Wide')}`, 'utf16le'),
      'Unmarked.java': Buffer.from(named('Unmarked'), 'utf16le'),
      'NameTest.java': `
        class NameTest {
            @org.junit.jupiter.api.Test void agree() {
                String all = Latin.name() + Marked.name() + Wide.name() + Unmarked.name();
                org.junit.jupiter.api.Assertions.assertEquals("Café".repeat(4), all);
            }
        }`,
    });
    const session = await openTests(root, 'NameTest.java');
    expect(summary(await session.run(['NameTest#agree'], quietly))).toEqual(['NameTest#agree passed']);
  });

  it('end as a timeout or a crash, at the line that caused it', async () => {
    const root = await looseProject({
      'WildTest.java': `
        class WildTest {
            @org.junit.jupiter.api.Test void loops() { while (true) {} }
            @org.junit.jupiter.api.Test void exits() { System.exit(3); }
        }`,
    });
    const session = await openTests(root, 'WildTest.java');
    const [looped] = await session.run(['WildTest#loops'], { ...quietly, testSeconds: 2 });
    expect(looped?.failure).toMatchObject({ kind: 'timeout', stack: [{ name: 'loops', line: 2 }] });
    const [exited] = await session.run(['WildTest#exits'], quietly);
    expect(exited?.failure).toMatchObject({
      kind: 'crash',
      message: expect.stringMatching(/status 3/),
      stack: [{ name: 'exits', line: 3 }],
    });
  });
});

describe.runIf(hasJava)('edited Java', () => {
  it.each([undefined, ...otherJdks])('is held in by the agent alone (JDK: %s)', async (home) => {
    let connections = 0;
    const server = createServer((socket) => socket.destroy() && connections++);
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const job = (body: string, limit = 1) =>
      `class Job { static final int LIMIT = ${limit}; static void run() throws Exception { ${body} } }`;
    const root = await looseProject({
      'Job.java': job(''),
      'JobTest.java': `
        class JobTest {
            @org.junit.jupiter.api.Test void runs() throws Exception { Job.run(); assert Job.LIMIT == 1; }
        }`,
    });
    const runner = await createRunner(root, 'JobTest.java', { home });
    onTestFinished(() => runner.close?.());
    const containment = { sandbox: undefined, allowNetwork: false };
    const session = await runner.open({ files: [join(root, 'JobTest.java')], seed: 0, containment });
    onTestFinished(() => session.close());
    const attempt = async (text: string, seconds = 60) => {
      const trial = await session.trial(['JobTest#runs'], new Map([[join(root, 'Job.java'), text]]), seconds);
      return trial.status === 'ran' ? (trial.results[0]?.failure?.type ?? 'passed') : trial.status;
    };
    const { port } = server.address() as AddressInfo;
    expect(await attempt(job('java.io.File.createTempFile("own", null).delete();'))).toBe('passed');
    expect(await attempt(job('new java.io.FileWriter("out.txt").close();'))).toBe('SecurityException');
    expect(await attempt(job('java.nio.file.Files.delete(java.nio.file.Path.of("Job.java"));'))).toBe(
      'SecurityException',
    );
    expect(await attempt(job('new ProcessBuilder("java", "-version").start();'))).toBe('SecurityException');
    expect(await attempt(job(`new java.net.Socket("127.0.0.1", ${port}).close();`))).toBe('SecurityException');
    expect(await attempt(job('System.loadLibrary("zip");'))).toBe('SecurityException');
    expect(await attempt(job('new java.util.zip.CRC32().update(1); new java.util.zip.Deflater().end();'))).toBe(
      'passed',
    );
    expect(await attempt(job('System.exit(0);'))).toBe('crashed');
    expect(await attempt(job('while (true) {}'), 1)).toBe('timed-out');
    expect(await attempt(job('int wrong = "";'))).toBe('invalid');
    // The compiler copies a constant into the classes that use it.
    expect(await attempt(job('', 2))).toBe('AssertionError');
    expect([connections, existsSync(join(root, 'out.txt'))]).toEqual([0, false]);
    expect(readFileSync(join(root, 'Job.java'), 'utf8')).toBe(job(''));
  });
});
