import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clampProject, explain, namesOf, noExperiments, resultsOf } from '../../../support/explain';
import { makeProject } from '../../../support/project';

const budgets = noExperiments;

describe('choosing tests', () => {
  const files = {
    'test_names.py': `
      import pytest

      def test_same():
          assert False

      class TestOuter:
          def test_same(self):
              pass

          @pytest.mark.parametrize("text", ["a#b", "x::y z", "[é]"])
          def test_cases(self, text):
              assert text == "a#b"`,
  };
  const cases = [
    'TestOuter::test_cases[a#b] passed',
    'TestOuter::test_cases[x::y z] failed',
    'TestOuter::test_cases[[\\xe9]] failed',
  ];

  test.each([
    ['test_names.py', { test: 'test_same' }, ['test_same failed']],
    ['test_names.py', { test: 'TestOuter > test_same' }, ['TestOuter::test_same passed']],
    ['test_names.py', { test: 'TestOuter test_cases[a#b]' }, cases.slice(0, 1)],
    ['test_names.py::TestOuter::test_cases[x::y z]', {}, cases.slice(1, 2)],
    ['test_names.py', { test: 'test_cases' }, cases],
    ['test_names.py', { line: 10 }, cases],
    ['test_names.py', { line: 6 }, ['TestOuter::test_same passed', ...cases]],
  ])('%s with %o', async (file, asking, expected) => {
    expect(resultsOf(await explain(makeProject(files), file, { ...asking, budgets }))).toEqual(expected);
  });

  test('an unknown name gets the nearest ones', async () => {
    const report = await explain(makeProject(files), 'test_names.py', { test: 'test_sam' });
    expect(report).toMatchObject({
      outcome: 'not-run',
      problem: { code: 'no-such-test', cure: expect.stringContaining('are: test_same') },
    });
  });
});

test('a passing test has no suspects', async () => {
  const report = await explain(makeProject(clampProject), 'test_limits.py', { test: 'test_inside' });
  expect(report).toMatchObject({ outcome: 'passed', suspects: [], confidence: 0, explanation: 'test_inside passes.' });
});

test('a skipped test is not a pass', async () => {
  const root = makeProject({
    'test_it.py': 'import pytest\n\n@pytest.mark.skip(reason="needs a GPU")\ndef test_it():\n    pass\n',
  });
  expect(await explain(root, 'test_it.py')).toMatchObject({
    outcome: 'not-run',
    problem: { cause: expect.stringContaining('needs a GPU') },
  });
});

test.each([
  ['fails only the first time', 'count > 0'],
  ['passes only the first time', 'count == 0'],
  ['fails every other time', 'count % 2'],
])('a test that %s is flaky, and confirms nothing', async (_, condition) => {
  const counter = join(makeProject({ count: '' }), 'count');
  const root = makeProject({
    'luck.py': `
      def lucky():
          with open(${JSON.stringify(counter)}, "r+") as file:
              count = len(file.read())
              file.write("x")
          return ${condition}`,
    'test_luck.py': 'from luck import lucky\n\ndef test_luck():\n    assert lucky()\n',
  });
  const report = await explain(root, 'test_luck.py');
  expect(report).toMatchObject({
    outcome: 'flaky',
    problem: { code: 'flaky' },
    suspects: [{ name: 'lucky', confirmed: false }],
  });
});

test.each([undefined, 'test_second'])('a test that fails only after another is flaky (asked as %s)', async (name) => {
  const root = makeProject({
    'test_order.py': 'seen = []\n\ndef test_first():\n    seen.append(1)\n\ndef test_second():\n    assert not seen\n',
  });
  expect(await explain(root, 'test_order.py', { test: name })).toMatchObject({
    outcome: 'flaky',
    problem: { code: 'order-dependent' },
  });
});

describe.each(['pytest', 'unittest'] as const)('under %s', (framework) => {
  const overrides = { python: { framework } };
  const testCase = (setUp: string) => `
    import unittest
    import config

    class Config(unittest.TestCase):
        ${setUp}

        def test_port(self):
            self.assertEqual(config.port("host:80"), 80)`;
  const port = 'def port(address):\n    return int(address.split(":")[2])\n';

  test('a failure at import has suspects, and can be mended', async () => {
    const root = makeProject({
      'config.py': `${port}\nDEFAULT = port("local:1")\n`,
      'test_config.py': testCase('pass'),
    });
    const report = await explain(root, 'test_config.py', { overrides });
    expect(report).toMatchObject({ outcome: 'failed', failure: { phase: 'import', type: 'IndexError' } });
    expect(report.explanation).toContain('fails at import');
    expect(report.suspects[0]).toMatchObject({
      name: 'port',
      fix: { edit: { after: expect.stringContaining('[1]') } },
      calls: [{ arguments: [{ value: "'local:1'" }] }],
    });
  });

  test.each(['def setUp(self): config.port("a:1")', 'setUpClass = classmethod(lambda cls: config.port("a:1"))'])(
    'a failure in `%s` is one in a fixture',
    async (setUp) => {
      const report = await explain(
        makeProject({ 'config.py': port, 'test_config.py': testCase(setUp) }),
        'test_config.py',
        { overrides, budgets },
      );
      expect(report.failure?.phase).toBe('setup');
      expect(namesOf(report)).toContain('port');
    },
  );
});

test('a broken fixture is itself a suspect', async () => {
  const root = makeProject({
    ...clampProject,
    'conftest.py':
      'import pytest\nfrom limits import clamp\n\n@pytest.fixture(autouse=True)\ndef limit():\n    return {}[clamp(1, 0, 2)]\n',
  });
  const report = await explain(root, 'test_limits.py::test_inside', { budgets });
  expect(report.explanation).toContain('fails in a fixture');
  expect(namesOf(report)).toContain('limit');
});

test('a conftest.py that raises is a failure at import', async () => {
  const root = makeProject({ ...clampProject, 'conftest.py': 'raise RuntimeError("no licence")\n' });
  const report = await explain(root, 'test_limits.py', { budgets });
  expect(report.failure).toMatchObject({
    phase: 'import',
    message: 'no licence',
    stack: [{ location: { file: 'conftest.py' } }],
  });
});

test('a file that loads to list its tests, but not to run them, is a failure at import', async () => {
  const root = makeProject({
    'once.test.js': `
      require('node:fs').writeFileSync('loaded', '', { flag: 'wx' });
      require('node:test')('passes', () => {});`,
  });
  const report = await explain(root, 'once.test.js', { writes: true });
  expect(report.failure).toMatchObject({ phase: 'import', message: expect.stringContaining('EEXIST') });
});
