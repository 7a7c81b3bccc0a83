import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chooseRunner } from '../../../../engine/languages/python/choose-runner';
import { findRuntime } from '../../../../engine/languages/python/start-probe';
import { Workspace } from '../../../../engine/workspace/workspace';
import { djangoProject } from '../../../support/django';
import { clampProject, explain, noExperiments, resultsOf } from '../../../support/explain';
import { type Files, makeProject, pythons } from '../../../support/project';

const testCase = 'import unittest\n\nclass T(unittest.TestCase):\n    def test_it(self): pass\n';
const loadTests = `${testCase}\ndef load_tests(loader, tests, pattern):\n    return tests\n`;
const plain = 'def test_it():\n    assert 1\n';
const mixin =
  'import unittest\n\nclass TestBase:\n    def test_it(self): pass\n\nclass T(TestBase, unittest.TestCase): pass\n';
const manage = { 'manage.py': djangoProject['manage.py'] };

test.each<[string, string, Files]>([
  ['unittest', 'a TestCase and no sign of pytest', {}],
  ['unittest', 'a mixin', { 'test_it.py': mixin }],
  [
    'unittest',
    '`load_tests` in a project that lists pytest',
    { 'test_it.py': loadTests, 'requirements.txt': 'pytest' },
  ],
  ['unittest', "another framework's manage.py", { 'manage.py': 'import flask' }],
  ['pytest', 'a plain function', { 'test_it.py': plain }],
  ['pytest', 'a plain class', { 'test_it.py': 'class TestIt:\n    def test_it(self): pass\n' }],
  ['pytest', 'a TestCase among plain functions', { 'test_other.py': plain }],
  ['pytest', 'a configuration', { 'setup.cfg': '[tool:pytest]\n' }],
  ['pytest', 'a conftest.py', { 'conftest.py': '' }],
  ['pytest', 'a dependency', { 'requirements-dev.txt': 'pytest==9' }],
  ['django', 'manage.py', manage],
  ['django', 'manage.py, and a pytest that is not set up for it', { ...manage, 'pytest.ini': '[pytest]\n' }],
  [
    'django',
    'manage.py, and a setting of unittest',
    { ...manage, 'inquest.json': '{"python":{"framework":"unittest"}}' },
  ],
  [
    'django',
    "Django's test cases beside a helper that is named like a test",
    { ...manage, 'test_it.py': 'from django.test import TestCase\nclass TestUser: pass\nclass T(TestCase): pass\n' },
  ],
  ['django', 'settings in the env file', { '.env': 'DJANGO_SETTINGS_MODULE=settings' }],
  ['pytest', 'pytest-django', { ...manage, 'tox.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = settings\n' }],
  ['pytest', 'a plain function beside manage.py', { ...manage, 'test_it.py': plain }],
])('%s is chosen for %s', async (framework, _, files) => {
  const root = makeProject({ 'test_it.py': testCase, ...files });
  const workspace = new Workspace({ cwd: root, overrides: { python: { interpreter: pythons.usual } } }, root);
  expect(chooseRunner(await findRuntime(workspace), join(root, 'test_it.py')).frameworks[0]).toBe(framework);
});

describe('`load_tests`, where pytest is installed', () => {
  const project = {
    'limits.py': clampProject['limits.py'],
    'test_limits.py': `
      import unittest
      from limits import clamp

      class Row(unittest.TestCase):
          value = wanted = 5

          def test_row(self):
              self.assertEqual(clamp(self.value, 0, 9), self.wanted)

      def load_tests(loader, tests, pattern):
          for value, wanted in [(12, 9), (-3, 0)]:
              row = Row("test_row")
              row.value, row.wanted = value, wanted
              tests.addTest(row)
          return tests`,
  };

  test('adds tests that count one by one, though they share a name', async () => {
    const root = makeProject(project);
    const report = await explain(root, 'test_limits.py');
    expect(resultsOf(report)).toEqual(['Row::test_row passed', 'Row::test_row[2] failed', 'Row::test_row[3] passed']);
    expect(report.suspects[0]).toMatchObject({ name: 'clamp', confirmed: true });
    expect((await explain(root, 'limits.py', { budgets: noExperiments })).outcome).toBe('failed');
  });

  test('is not passed over in silence if the project does use pytest', async () => {
    const { notes } = await explain(makeProject({ ...project, 'pytest.ini': '[pytest]\n' }), 'test_limits.py');
    expect(notes).toEqual([expect.stringContaining('does not call `load_tests`')]);
  });
});
