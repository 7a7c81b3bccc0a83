import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { ExplainReport } from '../../../engine/reports/explain';
import { explain, noExperiments } from '../../support/explain';
import { hasJava, looseProject } from '../../support/java';
import { nodeProject } from '../../support/node-projects';
import { makeProject, pythons } from '../../support/project';
import { connectionString, expectNoSecret, madeUp } from '../../support/secrets';

beforeEach(() => {
  vi.stubEnv('DB_PASS', madeUp.password);
  vi.stubEnv('DB', connectionString);
});
afterEach(vi.unstubAllEnvs);

/** The padding makes Inquest's own probes cut the key after a few characters. */
async function expectHidden(root: string, file: string, python?: string): Promise<void> {
  const reports: ExplainReport[] = [];
  const report = await explain(root, file, { python, budgets: noExperiments, onReport: (each) => reports.push(each) });
  expect(report.failure?.message).toContain('[secret]');
  expect(JSON.stringify(report.suspects[0]?.calls)).toMatch(/ \[secret\]…/);
  expect(reports.length).toBeGreaterThan(0);
  expectNoSecret([report, reports]);
}

const pythonFiles = {
  '.gitignore': 'settings.py',
  'settings.py': `SIGNING = '${madeUp.key}'`,
  'client.py': `
    import os, settings

    def sign(tail):
        padded = ' ' * 195 + settings.SIGNING
        print(os.environ['DB_PASS'], os.environ['DB'])
        return os.environ['DB_PASS'] + settings.SIGNING + tail`,
};

test.each([
  ['against a short text', `assert sign('') == 'x'`],
  ['with a long common start', `assert sign('/a') == sign('/b')`],
  ['in a dictionary', `assert {'a': sign(''), 'b': 1} == {'a': 'x'}`],
])("pytest's shortening %s shows nothing", async (_, check) => {
  const tests = `import os, pytest\nfrom client import sign\n\n@pytest.mark.parametrize('db', [os.environ['DB']])\ndef test_it(db):\n    ${check}\n`;
  await expectHidden(makeProject({ ...pythonFiles, 'test_client.py': tests }), 'test_client.py');
});

test("unittest's shortening shows nothing", async () => {
  const tests = [
    'import unittest',
    'from client import sign',
    '',
    'class T(unittest.TestCase):',
    '    def test_it(self):',
    "        self.assertEqual(sign('/a' * 30), sign('/b' * 30))",
    '',
  ].join('\n');
  await expectHidden(makeProject({ ...pythonFiles, 'test_client.py': tests }), 'test_client.py', pythons.bare);
});

test.each([
  [
    'vitest',
    "import { expect, test } from 'vitest';\nimport { sign } from './client.js';",
    "expect(sign('')).toBe('x')",
  ],
  ['jest', "const { sign } = require('./client.js');", "expect({ a: sign('/a') }).toEqual({ a: sign('/b') })"],
  [
    'node --test',
    "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst { sign } = require('./client.js');",
    "assert.strictEqual(sign('/a'), sign('/b'))",
  ],
])('%s shows nothing', async (runner, imports, check) => {
  const isModule = runner === 'vitest';
  const root = nodeProject(
    {
      type: isModule ? 'module' : 'commonjs',
      scripts: { test: runner },
      devDependencies: runner.includes(' ') ? {} : { [runner]: '*' },
    },
    {
      '.gitignore': 'local.json',
      'local.json': JSON.stringify({ signing: madeUp.key }),
      'client.js': `
        ${isModule ? "import { readFileSync } from 'node:fs';" : "const { readFileSync } = require('node:fs');"}
        function sign(tail) {
          const { signing } = JSON.parse(readFileSync('local.json', 'utf8'));
          const padded = ' '.repeat(195) + signing;
          console.log(process.env.DB_PASS, new URL(process.env.DB).password, padded.length);
          return process.env.DB_PASS + signing + tail;
        }
        ${isModule ? 'export { sign };' : 'exports.sign = sign;'}`,
      'client.test.js': `${imports}\ntest('it', () => {\n  ${check};\n});\n`,
    },
  );
  await expectHidden(root, 'client.test.js');
});

test.runIf(hasJava)('JUnit shows nothing', async () => {
  const root = await looseProject({
    '.gitignore': 'local.properties',
    'local.properties': `signing=${madeUp.key}`,
    'Client.java': `
      class Client {
          static String sign() throws Exception {
              java.util.Properties local = new java.util.Properties();
              local.load(new java.io.FileReader("local.properties"));
              String padded = " ".repeat(195) + local.getProperty("signing");
              char[] letters = padded.trim().toCharArray();
              System.out.println(System.getenv("DB"));
              return System.getenv("DB_PASS") + new String(letters);
          }
      }`,
    'ClientTest.java': `
      import org.junit.jupiter.api.*;

      class ClientTest {
          @Test
          void signs() throws Exception {
              Assertions.assertEquals("x", Client.sign());
          }
      }`,
  });
  await expectHidden(root, 'ClientTest.java');
});
