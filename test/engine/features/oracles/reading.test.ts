import { describe, expect, it } from 'vitest';
import { suggestOracles } from '../../../../engine/features/oracles/suggest-oracles';
import { oraclesReportSchema } from '../../../../engine/reports/oracles';
import { makeProject } from '../../../support/project';
import { suggested } from './suggesting';

const take = 'def take(size):\n    """Café.\n\n    Raises:\n        ValueError: If size is negative.\n    """\n';

describe('inherited documentation', () => {
  it('follows an interface in another package, whose parameter has another name', async () => {
    const cwd = makeProject({
      'shop/api/Store.java': `
        package shop.api;
        public interface Store {
          /**
           * Adds some.
           * @throws IllegalArgumentException if amount is negative
           */
          void add(int amount);
        }`,
      'shop/Depot.java': `
        package shop;
        import shop.api.Store;
        public class Depot implements Store {
          @Override public void add(int n) {}
          public void add(long n) {}
        }`,
    });
    const { functions } = oraclesReportSchema.parse(await suggestOracles({ cwd, paths: ['shop/Depot.java'] }));
    expect(functions).toMatchObject([{ name: 'Depot.add', location: { file: 'shop/Depot.java', startLine: 4 } }]);
    expect(functions[0]?.oracles).toMatchObject([
      {
        expression: 'n < 0',
        inheritedFrom: 'Store',
        sentence: 'if amount is negative',
        sentenceLocation: { file: 'shop/api/Store.java', startLine: 5, endLine: 5 },
      },
    ]);
  });

  it('follows a Python base class through a package that exports it', async () => {
    const found = await suggested({
      'app/depot.py': 'from .api import Store\nclass Depot(Store):\n    def add(self, n): pass\n',
      'app/api/__init__.py': 'from .store import Store\n',
      'app/api/store.py': 'class Store:\n    def add(self, amount):\n        """:param amount: must be positive"""\n',
    });
    expect(found).toEqual(['pre: n > 0']);
  });

  it('follows a TypeScript interface, and outlasts a cycle', async () => {
    const found = await suggested({
      'depot.ts': "import type { Store } from './store.js';\nexport class Depot implements Store { add(n: number) {} }",
      'store.ts': `import type { Depot } from './depot';
        export interface Store extends Depot {
          /** @param amount - must be positive */
          add(amount: number): void;
        }`,
    });
    expect(found).toEqual(['pre: n > 0']);
  });
});

describe('members', () => {
  it('leaves out those that change something or are private, and `this` in a static method', async () => {
    const found = await suggested({
      'Gate.java': `
        public class Gate {
          int asked;
          public boolean isOpen() { this.asked++; return true; }
          private boolean isRusty() { return true; }
          public boolean isLocked() { return true; }
          /** @throws IllegalStateException if the gate is open */
          public void a() {}
          /** @throws IllegalStateException if the gate is rusty */
          public void b() {}
          /** @throws IllegalStateException if the gate is locked */
          public static void c() {}
          /** @throws IllegalStateException if the gate is not locked */
          public void d() {}
        }`,
    });
    expect(found).toEqual(['IllegalStateException: !this.isLocked()']);
  });
});

it('reads a sentence again when the members in reach change', async () => {
  const gate = (name: string) => `class Gate {
    public boolean ${name}() { return true; }
    /** @throws IllegalStateException if the gate is locked */
    void pass() {}
  }`;
  const cwd = makeProject({ 'Gate.java': gate('isRusty') });
  const count = async (unsaved = {}) => (await suggestOracles({ cwd, paths: ['.'], unsaved })).functions.length;
  expect([await count(), await count({ [`${cwd}/Gate.java`]: gate('isLocked') }), await count()]).toEqual([0, 1, 0]);
});

describe('bad input', () => {
  it('reads the functions around a syntax error', async () => {
    const broken = 'def broken(size:\n    """size must be positive."""\n';
    expect(await suggested({ 'take.py': `${take}\n${broken}` })).toEqual(['ValueError: size < 0']);
  });

  it('gives nothing for a condition that broken markup cuts short', async () => {
    const source = `class A {
      /** @throws IllegalStateException if n is negative or {@code m <b>exceeds {@link */
      void a(int n, int m) {}
    }`;
    expect(await suggested({ 'A.java': source })).toEqual([]);
  });

  it.each([
    ['a byte order mark and CRLF', Buffer.from(`\uFEFF${take.replaceAll('\n', '\r\n')}`)],
    ['Latin-1', Buffer.from(take, 'latin1')],
    ['UTF-16', Buffer.from(`\uFEFF${take}`, 'utf16le')],
  ])('reads a file with %s', async (_, bytes) => {
    expect(await suggested({ 'mes données/take it.py': bytes })).toEqual(['ValueError: size < 0']);
  });

  it.each([
    ['gone.py', 'no-file'],
    ['notes.txt', 'unsupported-language'],
  ])('says what is wrong with %s', async (path, code) => {
    const report = await suggestOracles({ cwd: makeProject({ 'notes.txt': '' }), paths: [path] });
    expect(report).toMatchObject({ outcome: 'not-run', problem: { code } });
  });
});

it('reads unsaved text, and only the function at a line', async () => {
  const cwd = makeProject({ 'take.py': take });
  const unsaved = { [`${cwd}/take.py`]: take + take.replace('take', 'give').replace('negative', 'zero') };
  const { functions } = await suggestOracles({ cwd, paths: ['take.py'], unsaved, line: 9 });
  expect(functions).toMatchObject([{ name: 'give', oracles: [{ expression: 'size == 0' }] }]);
});
