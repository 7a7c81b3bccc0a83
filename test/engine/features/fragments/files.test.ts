import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, snapshot } from '../../../support/project';
import { invented, lines, missed, warmRunning } from './running';

const { runFile } = warmRunning();

const shop = {
  'shop/__init__.py': '',
  'shop/rates.py': 'TAX = 0.5\nSEEN = []\n',
  'shop/noisy.py': 'open("log.txt", "w").close()\nLEVEL = 1\n',
  'shop/fatal.py': 'import os\nos.abort()\n',
  'shop/cart.py': `
    from . import noisy, rates
    from .fatal import thing
    FEES = {"a": 1}
    FEES["b"] = 2
    print("starting")

    class Cart:
        def double(self, n):
            return 2 * n

        def total(self, price: int):
            if price:
                rates.SEEN.append(price)
                print(self.double(FEES["b"]), rates.TAX, len(rates.SEEN))
            else:
                print(len(rates.SEEN))
            print(noisy.LEVEL, thing)
  `,
};

test("a selection uses its file's constants, methods and imports, and runs nothing else", async () => {
  const cwd = makeProject({ ...shop, 'shop/cart.py': shop['shop/cart.py'].replace('noisy, ', '') });
  const report = await runFile('shop/cart.py', { cwd, selection: lines(12, 16) });
  expect(report.coverage).toEqual({ executable: [12, 13, 14, 16], executed: [12, 13, 14, 16] });
  // The second run does not see what the first added to the imported list.
  expect(report.runs.map(({ output }) => output)).toEqual(['4 0.5 1\n', '0\n']);
  expect(invented(report, 1)).toEqual({ price: '0' });

  const unsaved = { [join(cwd, 'shop/rates.py')]: 'TAX = 9\nSEEN = []\n' };
  expect((await runFile('shop/cart.py', { cwd, selection: lines(14, 14), unsaved })).runs[0]?.output).toBe('4 9 0\n');
});

test('an import that writes or crashes gives way to a stand-in', async () => {
  const cwd = makeProject(shop);
  const before = snapshot(cwd);
  const report = await runFile('shop/cart.py', { cwd, selection: lines(17, 17) });
  expect(missed(report)).toEqual([]);
  expect(report.notices.join('\n')).toMatch(/shop\.fatal ended the interpreter/);
  expect(report.notices.join('\n')).toMatch(/PermissionError/);
  expect(snapshot(cwd)).toEqual(before);
});

test('a selection may cut through blocks, or be part of a line', async () => {
  const cwd = makeProject({
    'a.py': 'try:\n    if a:\n        b = 1\n    c = 10 + 2 * 3\n    d = 3\nfinally:\n    e = 4\n',
  });
  const executed = async (selection: ReturnType<typeof lines>) =>
    (await runFile('a.py', { cwd, selection })).coverage.executed;
  expect(await executed(lines(3, 4))).toEqual([3, 4]);
  expect(await executed(lines(1, 3))).toEqual([1, 2, 3]);
  const part = await runFile('a.py', { cwd, selection: { ...lines(4, 4), startColumn: 14, endColumn: 19 } });
  expect(part.runs[0]?.computed).toEqual([{ line: 4, name: '', value: '6' }]);
});

test('a syntax error elsewhere in the file does not stop a selection', async () => {
  const cwd = makeProject({ 'a.py': 'def f():\n    print(1)\ndef (\n' });
  const report = await runFile('a.py', { cwd, selection: lines(2, 2) });
  expect(report).toMatchObject({ runs: [{ output: '1\n' }], notices: [expect.stringContaining('Line 3')] });
});

test('a BOM, CRLF, Latin-1, tabs and an odd path change nothing', async () => {
  const text = 'def f(x):\n    if x > 1:\n        print("é")\n';
  const files = {
    'clean.py': text,
    'bom é.py': `\uFEFF${text}`,
    'crlf.py': text.replaceAll('\n', '\r\n'),
    'latin.py': Buffer.from(text, 'latin1'),
    'tabs.py': text.replaceAll('    ', '\t'),
  };
  const cwd = makeProject(files, 'my projéct');
  for (const file of Object.keys(files)) {
    const { coverage, runs } = await runFile(file, { cwd, selection: lines(2, 3) });
    expect([file, coverage.executed, runs[0]?.output]).toEqual([file, [2, 3], 'é\n']);
  }
});
