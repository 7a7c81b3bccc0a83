import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, commitAll, makeProject, pythons, writeFiles } from '../support/project';

const code = 'def double(n: int) -> int:\n    return n + 2\n';
const patch = (line: string) => `--- a/double.py\n+++ b/double.py\n@@ -2 +2 @@\n-    return n + 2\n+    ${line}\n`;

test('a patch, an expression, an input and an assertion each give their exit status', () => {
  const cwd = makeProject({
    'double.py': code,
    'test_double.py': `
      import unittest
      from double import double
      class Double(unittest.TestCase):
          def test_three(self): self.assertEqual(double(3), 6)
          def test_two(self): self.assertEqual(double(2), 4)
    `,
    'fix.diff': patch('return n * 2'),
  });
  const inquest = (args: string[], input?: string) => {
    const all = [join(checkout, 'dist', 'cli.js'), ...args, '--python', pythons.bare];
    const { status, stdout } = spawnSync(process.execPath, all, { cwd, input, encoding: 'utf8' });
    return `${status} ${stdout}`;
  };
  const explain = ['explain', 'test_double.py'];
  expect(inquest([...explain, '--try', 'fix.diff'])).toMatch(/^0 The patch fixes 1 test.*What it changes.*✗ double/s);
  expect(inquest([...explain, '--try', '-'], patch('return n + 3'))).toMatch(/^1 .*Broken\n.*test_two/s);
  expect(inquest([...explain, '--try', 'double.py'])).toMatch(/^2 Not run\. The patch names no file/);
  expect(inquest([...explain, '--at', 'double.py:2', '--eval', 'n + 2'])).toMatch(/^0 .*test_three.* once.*1: 5/s);
  expect(inquest(['oracles', 'double.py:1', '--assert', 'result > n'])).toMatch(/^0 .*holds in \d+ calls/s);
  expect(inquest(['oracles', 'double.py:1', '--assert', 'result == 2 * n'])).toMatch(/^1 .*double\(1\) returned 3/s);

  commitAll(cwd);
  writeFiles(cwd, { 'double.py': code.replace('n + 2', '2 + n') });
  const inputs = ['--input', 'double(40)', '--input', 'double('];
  expect(inquest(['check', ...inputs])).toMatch(/^2 .*double\(40\): no difference.*returns 42.*does not parse/s);
});
