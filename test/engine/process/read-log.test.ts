import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RunnerPool } from '../../../engine/experiments/runner-pool';
import { explainPath } from '../../../engine/features/faults/explain-path';
import { runFragment } from '../../../engine/features/fragments/run-fragment';
import { changedSinceRead, takeFileUses } from '../../../engine/process/read-log';
import { hasJava, looseProject, openTests } from '../../support/java';
import { nodeProject, openNodeTests } from '../../support/node-projects';
import { makeProject, pythons } from '../../support/project';

const data = { 'page.md': 'price', 'unread.md': '', 'count.txt': '1', '.gitignore': 'page.md\n' };
const plainly = { record: 'nothing', testSeconds: 60 } as const;
const overrides = {
  python: { interpreter: pythons.usual },
  budgets: { neighbourSeconds: 0, experimentSeconds: 0, historySeconds: 0 },
};

/** The data files of a project that have been opened since the last call. */
const opened = (root: string) =>
  takeFileUses()
    .filter(({ path }) => path.startsWith(root) && /\.(md|txt)$/.test(path))
    .map(({ extension, path, isWritten }) => `${extension} ${isWritten ? 'wrote' : 'read'} ${relative(root, path)}`)
    .sort();

test('a warm Python test process is not used again once an ignored file that it read has changed', async () => {
  const cwd = makeProject({
    ...data,
    'test_page.py': `
      import tempfile
      from pathlib import Path
      page = Path("page.md").read_text()

      def test_page():
          Path("count.txt").write_text(Path("count.txt").read_text())
          with tempfile.TemporaryDirectory() as folder:
              Path(folder, "page.md").touch()
          assert page == "price"`,
  });
  const pool = new RunnerPool();
  onTestFinished(() => pool.close());
  const status = async () => (await explainPath({ cwd, file: 'test_page.py', overrides }, { pool })).tests[0]?.status;
  expect(await status()).toBe('passed');
  expect(opened(cwd)).toEqual(['.py read page.md', '.py wrote count.txt']);
  expect(changedSinceRead(cwd)).toEqual([]);
  writeFileSync(join(cwd, 'page.md'), 'cost');
  expect(await status()).toBe('failed');
  expect(changedSinceRead(cwd)).toEqual([join(cwd, 'page.md')]);
});

test.each([
  ['vitest', "import { it } from 'vitest'; import fs from 'node:fs';"],
  ['jest', "const fs = require('node:fs');"],
  ['mocha', "const fs = require('node:fs');"],
  ['node --test', "const { it } = require('node:test'); const fs = require('node:fs');"],
])('tests under %s say which files they open', async (runner, head) => {
  const root = nodeProject(
    { scripts: { test: runner } },
    {
      ...data,
      'a.test.js': `${head}
        it('reads', async () => {
          await fs.promises.readFile('page.md');
          fs.writeFileSync('count.txt', fs.readFileSync('count.txt'));
        });`,
    },
  );
  const session = await openNodeTests(root, 'a.test.js');
  const ids = session.tests.map(({ id }) => id);
  expect(await session.run(ids, plainly)).toMatchObject([{ status: 'passed' }]);
  expect(opened(root)).toEqual(['.ts read page.md', '.ts wrote count.txt']);
});

test('a spy on `path` sees only the calls of its test', async () => {
  const root = nodeProject(
    { scripts: { test: 'jest' } },
    {
      ...data,
      'a.test.js': `it('reads', () => {
        const spies = [jest.spyOn(require('path'), 'resolve'), jest.spyOn(require('path'), 'dirname')];
        require('fs').readFileSync(__dirname + '/page.md');
        const counts = spies.map(({ mock }) => mock.calls.length);
        jest.restoreAllMocks();
        expect(counts).toEqual([0, 0]);
      });`,
    },
  );
  const session = await openNodeTests(root, 'a.test.js');
  const ids = session.tests.map(({ id }) => id);
  expect(await session.run(ids, plainly)).toMatchObject([{ status: 'passed' }]);
});

test.runIf(hasJava)('Java tests say which files they open', async () => {
  const root = await looseProject({
    ...data,
    'PageTest.java': `
      import java.nio.file.*;
      class PageTest {
          @org.junit.jupiter.api.Test void reads() throws Exception {
              new java.io.FileReader("page.md").close();
              Files.writeString(Path.of("count.txt"), Files.readString(Path.of("count.txt")));
          }
      }`,
  });
  const session = await openTests(root, 'PageTest.java');
  const ids = session.tests.map(({ id }) => id);
  expect(await session.run(ids, plainly)).toMatchObject([{ status: 'passed' }]);
  expect(opened(root)).toEqual(['.java read page.md', '.java wrote count.txt']);
});

test.each([
  ['py', 'from pathlib import Path\npage = Path(__file__).with_name("page.md").read_text()', 'from text import page'],
  [
    'ts',
    "import { readFileSync } from 'node:fs';\nexport const page = readFileSync(__dirname + '/page.md', 'utf8');",
    "import { page } from './text';",
  ],
])('a selection in .%s says what its imports read', async (extension, module, imports) => {
  const file = `use.${extension}`;
  const cwd = makeProject({ ...data, [`text.${extension}`]: module, [file]: `${imports}\n\n[page]\n` });
  const pool = new RunnerPool();
  onTestFinished(() => pool.close());
  const run = async () =>
    JSON.stringify(await runFragment({ cwd, file, selection: { startLine: 3, endLine: 3 }, overrides }, { pool }));
  expect(await run()).toContain('price');
  expect(opened(cwd)).toEqual([`.${extension} read page.md`]);
  writeFileSync(join(cwd, 'page.md'), 'tariff');
  expect(await run()).toContain('tariff');
});
