import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { djangoProject } from '../../../support/django';
import { clampProject, explain, noExperiments, resultsOf } from '../../../support/explain';
import { makeProject, pythons, pythonVersions } from '../../../support/project';

const python = pythons.plugins;

test('coverage, workers and reports in addopts are turned off, and the other options kept', async () => {
  const options = '--cov=. --cov-report=html -n 2 --dist=loadscope --junitxml=out.xml --lf -x -W error::RuntimeWarning';
  const root = makeProject({
    ...clampProject,
    'pytest.ini': `[pytest]\naddopts = ${options}\n`,
    'test_warns.py': 'import warnings\n\ndef test_warns():\n    warnings.warn("careful", RuntimeWarning)\n',
  });
  expect((await explain(root, 'test_limits.py', { python })).suspects[0]).toMatchObject({
    name: 'clamp',
    confirmed: true,
  });
  expect((await explain(root, 'test_warns.py', { python, budgets: noExperiments })).failure?.type).toBe(
    'RuntimeWarning',
  );
});

test('pytest-asyncio runs async tests', async () => {
  const root = makeProject({
    'pytest.ini': '[pytest]\nasyncio_mode = auto\n',
    'jobs.py': 'import asyncio\n\nasync def total(a, b):\n    await asyncio.sleep(0)\n    return a - b\n',
    'test_jobs.py': 'from jobs import total\n\nasync def test_total():\n    assert await total(5, 3) == 8\n',
  });
  const { suspects } = await explain(root, 'test_jobs.py', { python });
  expect(suspects[0]).toMatchObject({
    name: 'total',
    fix: { edit: { after: '    return a + b' } },
    calls: [{ exit: { kind: 'returned', value: '2' } }],
  });
});

test('pytest-django sets up its database, for experiments too', async () => {
  const root = makeProject({ ...djangoProject, 'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = settings\n' });
  const { suspects, environment } = await explain(root, 'blog/tests.py', { python });
  expect(suspects[0]?.fix?.edit.after).toContain('draft=False');
  expect(environment?.framework).toMatch(/^pytest/);
});

test("pytest's subtests fixture counts its cases one by one", async () => {
  const root = makeProject({
    'test_it.py':
      'def test_it(subtests):\n    for n in (1, 2):\n        with subtests.test(n=n):\n            assert n == 1\n',
  });
  expect(resultsOf(await explain(root, 'test_it.py', { budgets: noExperiments }))).toEqual([
    'test_it (n=1) passed',
    'test_it (n=2) failed',
  ]);
});

test("the settings file's arguments and env file reach the test, and secrets stay out of the report", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-for-the-model-only');
  const root = makeProject({
    'inquest.json':
      '{\n  // Comments are fine.\n  "python": { "testArgs": ["tests", "--flavour", "mint", "-m", "not slow"], "envFile": "test.env" }\n}',
    'test.env': `HOST=db\nexport URL="x://\${HOST}"\nAPI_TOKEN=hunter2hunter2\n`,
    'conftest.py': 'def pytest_addoption(parser):\n    parser.addoption("--flavour")\n',
    'tests/test_broken.py': 'raise RuntimeError\n',
    'tests/test_it.py': `
      import os, pytest

      @pytest.mark.slow
      def test_it(request):
          raise ValueError([request.config.option.flavour, *map(os.getenv, ["URL", "API_TOKEN", "OPENAI_API_KEY"])])`,
  });
  const report = await explain(root, 'tests/test_it.py::test_it', { budgets: noExperiments }).finally(vi.unstubAllEnvs);
  expect(report.failure?.message).toBe("['mint', 'x://db', '[secret]', None]");
});

test("in a monorepo, tests run from the nearest project's folder", async () => {
  const root = makeProject({
    'pyproject.toml': '',
    'libs/limits/pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["src"]\n',
    'libs/limits/src/limits.py': clampProject['limits.py'],
    'libs/limits/tests/test_limits.py': clampProject['test_limits.py'],
  });
  const { suspects } = await explain(root, 'libs/limits/tests/test_limits.py');
  expect(suspects[0]).toMatchObject({ confirmed: true, location: { file: 'libs/limits/src/limits.py' } });
});

test('an installed copy of the project is reported, and confirms nothing', async () => {
  const library = join(makeProject({ 'site-packages/limits.py': clampProject['limits.py'] }), 'site-packages');
  const root = makeProject({
    'src/limits.py': clampProject['limits.py'],
    'tests/test_limits.py': clampProject['test_limits.py'],
    '.env': `PYTHONPATH=${library}`,
  });
  const report = await explain(root, 'tests/test_limits.py');
  expect(report).toMatchObject({ suspects: [], notes: [expect.stringContaining('installed copy of limits')] });
  expect(report.testLooksWrong).toBeUndefined();
});

test('a displaced tracer is reported', async () => {
  const root = makeProject({
    'test_it.py': 'import sys\n\ndef test_it():\n    sys.settrace(lambda *_: None)\n    assert False\n',
  });
  expect((await explain(root, 'test_it.py', { budgets: noExperiments })).notes).toEqual([
    expect.stringContaining('took over tracing'),
  ]);
});

test.each(pythonVersions)('the probe raises no warning of its own on the %s Python', async (version) => {
  const root = makeProject({
    ...clampProject,
    'pytest.ini': '[pytest]\nfilterwarnings = error\n',
    '.env': 'PYTHONWARNINGS=error',
  });
  expect((await explain(root, 'test_limits.py', { python: pythons[version] })).suspects[0]?.confirmed).toBe(true);
});
