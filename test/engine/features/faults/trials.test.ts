import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { tryAndCompare } from '../../../../engine/agent/try-and-compare';
import { RunnerPool } from '../../../../engine/experiments/runner-pool';
import { explainPath } from '../../../../engine/features/faults/explain-path';
import { evaluateExpression } from '../../../../engine/features/faults/trials/evaluate-expression';
import { listFailures } from '../../../../engine/features/faults/trials/list-failures';
import { tryProposedPatch } from '../../../../engine/features/faults/trials/try-proposed-patch';
import { unifiedDiff } from '../../../../engine/workspace/line-edits';
import { hasJava, looseProject } from '../../../support/java';
import { hasLayers } from '../../../support/layers';
import { nodeProject } from '../../../support/node-projects';
import { makeProject, pythons, snapshot, writeFiles } from '../../../support/project';

const pool = new RunnerPool();
afterAll(() => pool.close());

function bench(cwd: string, file: string) {
  const request = { cwd, file, overrides: { python: { interpreter: pythons.usual } } };
  return {
    request,
    edit(path: string, from: string | RegExp, to: string) {
      const text = readFileSync(join(cwd, path), 'utf8');
      return unifiedDiff(path, text, text.replace(from, to));
    },
    attempt: (...patches: string[]) => tryProposedPatch({ ...request, patch: patches.join('') }, { pool }),
    async evaluate(path: string, line: number, expression: string) {
      const report = await evaluateExpression({ ...request, at: { file: path, line }, expression }, { pool });
      return report.problem?.cause ?? report.values.map(({ value, error }) => value ?? error);
    },
  };
}

describe('Python', () => {
  const files = {
    'pyproject.toml': '',
    'rates.json': '{"fee": 1}\n',
    'shop.py': `
      import json, pathlib, words

      def fee():
          return json.loads(pathlib.Path("rates.json").read_text())["fee"]

      FEE = fee()

      def total(prices):
          amount = 0
          for price in prices:
              amount += price
          return amount + FEE

      def title():
          return words.shout("shop")
    `,
    'words.py': 'def shout(text):\n    return text.upper()\n',
    'test_shop.py': 'from shop import total\ndef test_total():\n    assert total([1, 2, 3]) == 8\n',
    'test_other.py': 'import shop\ndef test_grows():\n    assert shop.total([5]) - shop.total([]) == 5\n',
  };

  test('a patch fixes, breaks or leaves the test failing, and no file is written', async () => {
    const root = makeProject(files);
    const before = snapshot(root);
    const { request, edit, attempt } = bench(root, 'test_shop.py');
    expect(await attempt(edit('shop.py', 'amount = 0', 'amount = 5'))).toMatchObject({
      outcome: 'still-fails',
      failures: [{ id: 'test_shop.py::test_total', failure: expect.stringContaining('12 == 8') }],
    });
    expect(await attempt(edit('shop.py', 'amount + FEE', 'amount * 4 // 3'))).toMatchObject({
      outcome: 'breaks',
      testsFixed: ['test_shop.py::test_total'],
      testsBroken: ['test_other.py::test_grows'],
    });
    // A swap in the loaded process would miss this one, as the function has already run.
    expect((await attempt(edit('shop.py', '["fee"]', '["fee"] * 2'))).outcome).toBe('fixes');
    expect((await attempt(edit('rates.json', '1', '2'))).outcome).toBe('fixes');
    expect((await attempt(edit('shop.py', 'amount = 0', 'amount = ('))).problem?.code).toBe('syntax-error');

    const created = '--- /dev/null\n+++ b/extra.py\n@@ -0,0 +1 @@\n+EXTRA = 1\n';
    const patch = created + edit('shop.py', 'amount = 0', 'from extra import EXTRA as amount');
    const report = await tryAndCompare({ ...request, patch }, { pool });
    expect(report).toMatchObject({ outcome: 'fixes', files: ['extra.py', 'shop.py'], neighboursPassed: 1 });
    expect(report.comparison?.functions).toMatchObject([{ name: 'total', verdict: 'changed' }]);
    expect(snapshot(root)).toEqual(before);
  });

  test('a patch cannot write, and a saved file is not answered for from memory', async () => {
    const root = makeProject(files);
    const { edit, attempt, evaluate } = bench(root, 'test_shop.py');
    const writing = await attempt(edit('shop.py', 'amount = 0', 'amount = open("out.txt", "w").write("a")'));
    expect(writing).toMatchObject({ outcome: 'not-run', problem: { cause: expect.stringContaining('out.txt') } });
    expect(await evaluate('shop.py', 11, '(price, amount)')).toEqual(['(1, 0)', '(2, 1)', '(3, 3)']);
    expect(await evaluate('shop.py', 8, 'price')).toEqual([expect.stringMatching(/^UnboundLocalError/)]);
    expect(await evaluate('shop.py', 4, '1 + 1')).toEqual(['2']);
    writeFiles(root, { 'rates.json': '{"fee": 10}' });
    expect(await evaluate('shop.py', 12, 'FEE')).toEqual(['10']);
    expect(Object.keys(snapshot(root))).toHaveLength(6);
  });

  test('what the tests cannot see of a patch is not passed over', async () => {
    const writer = 'import shop\ndef test_saves():\n    open("out.txt", "w").write(str(shop.total([])))\n';
    const root = makeProject({ ...files, 'test_saves.py': writer, 'tool.py': 'def one():\n    return 1\n' });
    const { request, edit, attempt } = bench(root, 'test_shop.py');
    const fix = edit('rates.json', '1', '2');
    expect((await attempt(edit('shop.py', 'amount = 0', 'amount = 1'))).notes).toEqual([
      expect.stringMatching(/say nothing of the patch.*test_saves/),
    ]);
    const report = await tryAndCompare({ ...request, patch: fix + edit('tool.py', '1', '(') }, { pool });
    expect(report).toMatchObject({ outcome: 'not-run', problem: { cause: expect.stringContaining('tool.py') } });
  });

  test('a name that the old code lacks is an error there, and is not invented', async () => {
    const root = makeProject({
      'low.py': 'import os\ndef low(n: float):\n    return floor(n)\n',
      'test_low.py': 'from low import low\ndef test_low():\n    assert low(1.5) == 1\n',
    });
    const { request, edit } = bench(root, 'test_low.py');
    const patch = edit('low.py', 'import os', 'from math import floor');
    const { comparison } = await tryAndCompare({ ...request, patch, inputs: ['low(2.5)'] }, { pool });
    expect(comparison?.inputs).toMatchObject([{ old: expect.stringContaining('raises NameError'), new: 'returns 2' }]);
  });

  test('a test in a later batch of files is seen to break', async () => {
    const fillers = Array.from({ length: 14 }, (_, at) => [
      `test_a${at}.py`,
      'import shop\ndef test_total(): shop.total\n',
    ]);
    const { 'test_other.py': other, ...rest } = files;
    const root = makeProject({
      ...rest,
      ...Object.fromEntries(fillers),
      'checks.py': other,
      'test_z.py': 'from checks import *\n',
    });
    const { edit, attempt } = bench(root, 'test_shop.py');
    const report = await attempt(edit('shop.py', 'amount + FEE', 'amount * 4 // 3'));
    expect(report).toMatchObject({ testsBroken: ['test_z.py::test_grows'], neighboursPassed: 14, notes: [] });
  });

  test('the failing tests are listed with no file named', async () => {
    const { request } = bench(makeProject({ ...files, 'test_bad.py': 'import nothing\ndef test_a(): pass\n' }), '');
    const report = await listFailures({ ...request, paths: [] });
    expect(report).toMatchObject({ passed: 1, failed: [{ file: 'test_bad.py' }, { id: 'test_shop.py::test_total' }] });
  });

  const building = {
    ...files,
    'conftest.py': `
      import pathlib, pytest

      @pytest.fixture(autouse=True, scope="session")
      def catalogue():
          with open(pathlib.Path(__file__).with_name("messages.mo"), "x") as file:
              file.write("built")
    `,
  };

  test('a test that containment stops is neither listed as failing nor said to miss a line', async () => {
    const beside = { ...building, 'conftest.py': building['conftest.py'].replace('(__file__)', '(__file__).parent') };
    const { request, edit, attempt } = bench(makeProject(beside), 'test_shop.py');
    const problem = { code: 'contained', cure: expect.stringContaining('temporary folder') };
    const question = { ...request, at: { file: 'shop.py', line: 11 }, expression: 'price' };
    expect(await listFailures({ ...request, paths: [] })).toMatchObject({ outcome: 'not-run', problem });
    expect(await evaluateExpression(question, { pool })).toMatchObject({ outcome: 'not-run', problem });
    expect(await attempt(edit('shop.py', 'amount = 0', 'amount = 1'))).toMatchObject({ problem });
  });

  test.runIf(hasLayers)('each run writes into the project afresh, and nothing stays', async () => {
    const root = makeProject(building);
    const before = snapshot(root);
    const { edit, attempt, evaluate } = bench(root, 'test_shop.py');
    expect(await evaluate('shop.py', 12, 'open("messages.mo").read()')).toEqual(["'built'"]);
    expect(await evaluate('shop.py', 12, 'open("../beside", "w")')).toEqual([expect.stringMatching(/^Permission/)]);
    const fix = edit('shop.py', 'amount = 0', 'amount = 1; pathlib.Path("words.py").write_text("")');
    expect(await attempt(fix)).toMatchObject({ outcome: 'fixes', neighboursPassed: 1 });
    expect(snapshot(root)).toEqual(before);
  });

  test.runIf(hasLayers)('a fix is confirmed in a project that opens its own SQLite file as it loads', async () => {
    const root = makeProject({
      'shop.py': `
        import sqlite3
        with sqlite3.connect("tasks.db") as tasks:
            tasks.execute("create table if not exists task (name)")
            tasks.execute("insert into task values ('start')")

        def is_bulk(count):
            return count > 10`,
      'test_shop.py': `
        from shop import is_bulk

        def test_ten():
            assert is_bulk(10)

        def test_others():
            assert is_bulk(11) and not is_bulk(9)`,
    });
    const { request, edit, attempt } = bench(root, 'test_shop.py');
    expect((await explainPath(request)).suspects[0]).toMatchObject({ name: 'is_bulk', confirmed: true });
    const before = snapshot(root);
    expect(await attempt(edit('shop.py', '> 10', '>= 10'))).toMatchObject({ outcome: 'fixes' });
    expect(snapshot(root)).toEqual(before);
  });
});

test('TypeScript', async () => {
  const root = nodeProject(
    { devDependencies: { vitest: '*' } },
    {
      'fee.ts': 'export const fee = (count: number) => count - 2;\n',
      'shop.ts': `
        import { fee } from './fee';
        export function total(prices: number[]): number {
          let amount = 0;
          for (const price of prices) amount += price;
          return amount + fee(prices.length);
        }
      `,
      'shop.test.ts': `
        import { expect, test } from 'vitest';
        import { total } from './shop';
        test('total', () => expect(total([1, 2, 3])).toBe(9));
        test('empty', () => expect(total([])).toBeLessThanOrEqual(0));
      `,
    },
  );
  const { edit, attempt, evaluate } = bench(root, 'shop.test.ts');
  expect(await evaluate('fee.ts', 1, '{ count }')).toEqual(['{ count: 3 }']);
  const created =
    "--- /dev/null\n+++ b/lib/start.ts\n@@ -0,0 +1,2 @@\n+import { fee } from '../fee';\n+export const start = fee(2);\n";
  const importing = edit('shop.ts', /^(.*)= 0/s, "import { start } from './lib/start';\n$1= start");
  const both = [edit('fee.ts', '- 2', '- 1'), created, importing];
  expect(await attempt(...both)).toMatchObject({ outcome: 'fixes', neighboursPassed: 1 });
  expect(await attempt(edit('fee.ts', 'count - 2', '3'))).toMatchObject({ testsBroken: ['shop.test.ts::empty'] });
  expect((await attempt(edit('fee.ts', '- 2', '- 1'))).outcome).toBe('still-fails');
});

test('browser tests beside the others do not keep those from running', async () => {
  const root = nodeProject(
    { scripts: { test: 'node --test' } },
    {
      'e2e/fee.spec.js': "const { test } = require('@playwright/test');\ntest('fee', () => {});\n",
      'src/fee.js': 'exports.fee = (count) => count - 2;\n',
      'src/shop.test.js': `
        const { test } = require('node:test');
        test('fee', () => {
          if (${hasLayers}) require('node:fs').writeFileSync('shop.log', 'started');
          require('node:assert').equal(require('./fee').fee(3), 2);
        });
      `,
    },
  );
  const { request, evaluate } = bench(root, 'src/fee.js');
  expect(await listFailures({ ...request, paths: [] })).toMatchObject({
    failed: [{ file: 'src/shop.test.js', failure: expect.stringMatching(/^AssertionError/) }],
    notes: [expect.stringMatching(/e2e.fee.spec.js: These tests use @playwright/)],
  });
  expect(await evaluate('src/fee.js', 1, '1 + 1')).toContain('2');
  expect(snapshot(root)).not.toHaveProperty(['shop.log']);
  writeFiles(root, { 'src/fee.js': 'exports.fee = (count) => count - 1;\n' });
  const { problem } = await explainPath({ ...request, file: '.' });
  expect(problem?.cause).toMatch(/^No test that ran fails, but some were not run. e2e/);
});

test.runIf(hasJava && hasLayers)('a Java test may write into the project', async () => {
  const root = await looseProject({
    'LogTest.java': `
      class LogTest {
          @org.junit.jupiter.api.Test void logs() throws Exception { new java.io.FileWriter("shop.log").close(); }
      }
    `,
  });
  expect(await listFailures({ cwd: root, paths: [] })).toMatchObject({ outcome: 'passed' });
  expect(snapshot(root)).not.toHaveProperty(['shop.log']);
});

test.runIf(hasJava)('Java', async () => {
  const root = await looseProject({
    'Shop.java': `
      class Shop {
          static int total(int... prices) {
              int amount = 0;
              for (int price : prices)
                  amount += price;
              return amount;
          }
      }
    `,
    'ShopTest.java': `
      import static org.junit.jupiter.api.Assertions.*;
      class ShopTest {
          @org.junit.jupiter.api.Test void total() { assertEquals(9, Shop.total(1, 2, 3)); }
          @org.junit.jupiter.api.Test void empty() { assertEquals(0, Shop.total()); }
      }
    `,
  });
  const { edit, attempt, evaluate } = bench(root, 'ShopTest.java');
  expect(await evaluate('Shop.java', 5, '6 / amount')).toEqual(['ArithmeticException: / by zero', '6', '2']);
  expect(await evaluate('Shop.java', 6, 'price')).toMatch(/does not compile.*cannot find symbol/);
  const fee = '--- /dev/null\n+++ b/Fee.java\n@@ -0,0 +1 @@\n+class Fee { static int each() { return 1; } }\n';
  expect((await attempt(fee, edit('Shop.java', '+= price', '+= price + Fee.each()'))).outcome).toBe('fixes');
  expect(await attempt(edit('Shop.java', '= 0', '= 3'))).toMatchObject({
    outcome: 'breaks',
    testsBroken: [expect.stringContaining('empty')],
  });
});
