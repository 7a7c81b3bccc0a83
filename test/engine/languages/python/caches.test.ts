import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { containmentForTests } from '../../../../engine/process/sandbox';
import { clampProject, explain, noExperiments } from '../../../support/explain';
import { dedent, makeProject, pythons } from '../../../support/project';

// A sandbox would hide a write.
vi.mock('../../../../engine/process/sandbox', { spy: true });

const mended = dedent(clampProject['limits.py']).replace(/(> high:\s+return) low/, '$1 high');
const ownRun = (cwd: string) =>
  spawnSync(pythons.usual, ['-m', 'pytest'], { cwd, env: { ...process.env, PYTHONDONTWRITEBYTECODE: '' } }).status;

test("bytecode, rewritten assertions and pytest's cache neither hide an edit nor keep it", async () => {
  const root = makeProject({ ...clampProject, 'conftest.py': 'import sys\nsys.dont_write_bytecode = False\n' });
  vi.mocked(containmentForTests).mockResolvedValue({ sandbox: undefined, allowNetwork: false });
  onTestFinished(() => vi.mocked(containmentForTests).mockRestore());
  expect(ownRun(root)).toBe(1);
  // `explain` checks that no file changes.
  expect((await explain(root, 'test_limits.py')).suspects[0]?.confirmed).toBe(true);
  for (const [file, text] of [
    ['limits.py', mended],
    ['test_limits.py', 'def test_above():\n    assert 1\n'],
  ] as const) {
    expect((await explain(root, 'test_limits.py', { unsaved: { [join(root, file)]: text } })).outcome).toBe('passed');
  }
  expect(ownRun(root)).toBe(1);
});

test.each([
  ['its time', 'os.stat(file).st_mtime_ns'],
  ['its text', 'hashlib.sha1(pathlib.Path(file).read_bytes()).hexdigest()'],
])("a library's cache that knows a file by %s tells unsaved text from saved", async (_, key) => {
  const root = makeProject({
    'keeper.py': `
      import hashlib, os, pathlib

      def kept(function):
          file = function.__code__.co_filename
          def call(*args):
              entry = pathlib.Path(f"kept-{${key}}-{args}")
              if not entry.exists():
                  entry.write_text(str(function(*args)))
              return int(entry.read_text())
          return call`,
    'limits.py': clampProject['limits.py'],
    'test_limits.py': `
      import keeper, limits

      def test_above():
          assert keeper.kept(limits.clamp)(12, 0, 9) == 9`,
  });
  const asking = { unsaved: { [join(root, 'limits.py')]: mended }, budgets: noExperiments, writes: true };
  for (const round of ['cold', 'warm']) {
    expect((await explain(root, 'test_limits.py', asking)).outcome, round).toBe('passed');
    expect(ownRun(root), round).toBe(1);
  }
});

test('an import hook rewrites edited code too, so that not just any edit passes', async () => {
  const root = makeProject({
    'conftest.py': `
      import importlib.machinery, importlib.util, sys

      class Strict(importlib.machinery.SourceFileLoader):
          def source_to_code(self, data, path):
              return super().source_to_code(data.replace(b"STRICT = False", b"STRICT = True"), path)

      spec = importlib.util.spec_from_file_location("modes", "modes.py", loader=Strict("modes", __file__.replace("conftest", "modes")))
      sys.modules["modes"] = importlib.util.module_from_spec(spec)
      spec.loader.exec_module(sys.modules["modes"])`,
    'modes.py': 'STRICT = False\n',
    'test_modes.py': 'import modes\n\ndef test_lax():\n    assert not modes.STRICT\n',
  });
  const unsaved = { [join(root, 'modes.py')]: 'STRICT = False\nOTHER = 1\n' };
  expect((await explain(root, 'test_modes.py', { unsaved, budgets: noExperiments })).outcome).toBe('failed');
});
