import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { diagnose } from '../../../../engine/features/doctor/diagnose';
import { createPythonRunner } from '../../../../engine/languages/python/test-runner';
import { containmentForTests } from '../../../../engine/process/sandbox';
import { Workspace } from '../../../../engine/workspace/workspace';
import { djangoProject } from '../../../support/django';
import { type Asking, explain, noExperiments, resultsOf } from '../../../support/explain';
import { dedent, type Files, makeProject, pythons, pythonVersions } from '../../../support/project';

vi.mock('../../../../engine/process/sandbox', { spy: true });

const python = pythons.plugins;
const quickly = { python, budgets: { ...noExperiments, neighbourSeconds: 0 } };
const withSettings = (more: string) => ({ 'settings.py': `${dedent(djangoProject['settings.py'])}${dedent(more)}\n` });
const projectWith = (files: Files) => makeProject({ ...djangoProject, ...files });
const migration = (operations: string) => ({
  'blog/migrations/__init__.py': '',
  'blog/migrations/0001_initial.py': `
    from django.db import migrations, models

    class Migration(migrations.Migration):
        operations = [
            migrations.CreateModel("Post", [("id", models.AutoField(primary_key=True)), ("draft", models.BooleanField())]),
            ${operations},
        ]`,
});

test('`manage.py test` is traced and confirms a fix, though pytest is installed, and takes its own labels', async () => {
  const root = projectWith({ 'site.db': 'the live database' });
  const report = await explain(root, 'blog/tests.py', { python, test: 'blog.tests.Posts.test_published' });
  expect(report.environment?.framework).toMatch(/^Django \d/);
  expect(resultsOf(report)).toEqual(['Posts::test_published failed']);
  expect(report.suspects[0]).toMatchObject({
    name: 'published',
    calls: [{ exit: { value: '0' } }],
    fix: { edit: { after: expect.stringContaining('draft=False') }, neighboursPassed: 1 },
  });
  expect(resultsOf(await explain(root, 'blog/models.py', quickly))).toContain('Posts::test_published failed');
  const { checks } = await diagnose({ cwd: root, overrides: { python: { interpreter: python } } });
  expect(checks).toContainEqual(expect.objectContaining({ detail: expect.stringContaining('Django') }));
});

test.each(pythonVersions.filter((name) => name !== 'usual'))(
  'a fix is confirmed with the Django of the %s Python',
  async (name) => {
    const { suspects } = await explain(projectWith({}), 'blog/tests.py', { python: pythons[name] });
    expect(suspects[0]).toMatchObject({ name: 'published', confirmed: true });
  },
);

test('a fix is confirmed with no OS sandbox too', async () => {
  vi.mocked(containmentForTests).mockResolvedValue({ sandbox: undefined, allowNetwork: false });
  onTestFinished(() => vi.mocked(containmentForTests).mockRestore());
  const { suspects, experiments } = await explain(projectWith({}), 'blog/tests.py', { python });
  expect([suspects[0]?.confirmed, experiments?.sandbox]).toEqual([true, 'none']);
});

test("the project's runner, settings and tags are used, and its kept test database is left alone", async () => {
  const root = makeProject({
    'pyproject.toml': '',
    ...Object.fromEntries(Object.entries(djangoProject).map(([name, text]) => [`site/${name}`, text])),
    'site/inquest.json': '{ "python": { "testArgs": ["--settings=testing", "--flavour", "mint", "--parallel=2"] } }',
    'site/kept.db': 'not to be dropped',
    'site/testing.py': `
      from settings import *
      TEST_RUNNER = "runner.Runner"
      DATABASES["default"]["TEST"] = {"NAME": "kept.db"}`,
    'site/runner.py': `
      from django.test import override_settings
      from django.test.runner import DiscoverRunner

      class Runner(DiscoverRunner):
          def __init__(self, flavour, **options):
              super().__init__(**{**options, "exclude_tags": ["slow"]})
              self.flavour = flavour

          @classmethod
          def add_arguments(cls, parser):
              super().add_arguments(parser)
              parser.add_argument("--flavour")

          def run_suite(self, suite):
              with override_settings(FLAVOUR=self.flavour):
                  result = super().run_suite(suite)
              open("report.txt", "w").close()
              return result`,
    'site/blog/test_more.py': `
      from django.conf import settings
      from django.test import SimpleTestCase, TestCase, tag
      from .models import Post, published

      class More(SimpleTestCase):
          def test_flavour(self):
              self.assertEqual(settings.FLAVOUR, "mint")

      @tag("slow")
      class Slow(TestCase):
          def test_slow(self):
              Post.objects.create(draft=False)
              self.assertEqual(published(), 1)`,
  });
  const site = join(root, 'site');
  expect(resultsOf(await explain(site, 'blog/test_more.py', quickly))).toEqual(['More::test_flavour passed']);
  const { suspects } = await explain(site, 'blog/test_more.py', { python, test: 'test_slow' });
  expect(suspects[0]).toMatchObject({ name: 'published', confirmed: true });
});

const withPytest = { 'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = settings\n' };

test.each<[string, Files]>([
  ['Django', {}],
  ['pytest', withPytest],
])(
  "on a server, each session of %s has a test database of its own, and drops it but never the user's",
  async (_, runner) => {
    const server = makeProject({ test_site: 'not to be dropped' });
    const root = projectWith({
      ...runner,
      'server/__init__.py': '',
      'server/base.py': `
      from django.db.backends.sqlite3 import base

      class DatabaseWrapper(base.DatabaseWrapper):
          vendor = "server"`,
      ...withSettings(`
      DATABASES = {"default": {"ENGINE": "server", "NAME": "site", "TEST": {"NAME": "test_site"}}}
      import os
      os.chdir(${JSON.stringify(server)})`),
      'blog/tests.py': `
      from django.db import connection
      from django.test import TestCase

      class Name(TestCase):
          def test_name(self):
              self.fail(connection.settings_dict["NAME"])`,
    });
    expect((await explain(root, 'blog/tests.py', quickly)).failure?.message).toMatch(/^test_site_inquest_\d+$/);
    expect(readdirSync(server)).toEqual(['test_site']);
    expect(readFileSync(join(server, 'test_site'), 'utf8')).toBe('not to be dropped');
  },
);

test('the rows that migrations add are there after a test that empties the tables', async () => {
  const root = projectWith({
    ...migration('migrations.RunSQL("insert into blog_post (draft) values (1)")'),
    'blog/tests.py': `
      from django.test import TestCase, TransactionTestCase
      from .models import published

      class Whole(TransactionTestCase):
          def test_whole(self):
              self.assertEqual(published(), 7)

      class Seeded(TestCase):
          def test_seeded(self):
              self.assertEqual(published(), 1)`,
  });
  const { spectrum } = await explain(root, 'blog/tests.py', { python, test: 'test_whole', budgets: noExperiments });
  expect(spectrum).toMatchObject({ failed: 1, passed: 1 });
});

test("migrating may take longer than a test's time", async () => {
  const root = projectWith(migration('migrations.RunPython(lambda *_: __import__("time").sleep(15))'));
  const workspace = new Workspace({ cwd: root, overrides: { python: { interpreter: python } } }, root);
  const file = join(root, 'blog/tests.py');
  const runner = await createPythonRunner(workspace, file, new AbortController().signal);
  const session = await runner.open({ files: [file], seed: 0, load: { testSeconds: 10 } });
  await session.close();
  expect(session.tests).toHaveLength(2);
});

describe('under pytest-django', () => {
  async function migrationsIn(files: Files) {
    const root = projectWith({
      ...withPytest,
      ...migration('migrations.RunPython(lambda *_: print("migrated", file=open("migrations.log", "a")))'),
      'migrations.log': '',
      ...files,
    });
    const workspace = new Workspace({ cwd: root, overrides: { python: { interpreter: python } } }, root);
    const file = join(root, 'blog/tests.py');
    const runner = await createPythonRunner(workspace, file, new AbortController().signal);
    const session = await runner.open({ files: [file], seed: 0 });
    onTestFinished(() => session.close());
    const count = () => readFileSync(join(root, 'migrations.log'), 'utf8').split('\n').length - 1;
    return { session, count };
  }

  test('the database is migrated once, before any trial or run', async () => {
    const { session, count } = await migrationsIn({});
    expect(count()).toBe(1);
    const [passing = '', failing = ''] = session.tests.map(({ id }) => id).sort();
    const run = { record: 'nothing', testSeconds: 60 } as const;
    expect(await session.trial([failing], new Map(), 60)).toMatchObject({ results: [{ failure: { phase: 'call' } }] });
    expect(await session.run([failing], run)).toMatchObject([{ failure: { type: 'AssertionError' } }]);
    expect(await session.run([passing], run)).toMatchObject([{ status: 'passed' }]);
    expect(count()).toBe(1);
  });

  test.each([
    [
      'a session fixture of the project',
      { 'conftest.py': 'import pytest\n@pytest.fixture(scope="session", autouse=True)\ndef server(): pass\n' },
    ],
    ['a test that commits', { 'blog/tests.py': 'def test_whole(transactional_db): pass\n' }],
    ['no test that needs it', { 'blog/tests.py': 'def test_plain(): pass\n' }],
  ])('that is left to pytest with %s', async (_, files) => {
    const { session, count } = await migrationsIn(files);
    expect([session.tests.length > 0, count()]).toEqual([true, 0]);
  });
});

test('a test file that fails at import is a failure like any other', async () => {
  const root = projectWith({ 'blog/tests.py': 'from .models import Post\nPost.nothing\n' });
  expect((await explain(root, 'blog/tests.py', quickly)).failure).toMatchObject({
    phase: 'import',
    type: 'AttributeError',
  });
});

describe('a failure to set the tests up is not a diagnosis', () => {
  const brokenMigration = migration('migrations.RunSQL("drop table absent")');
  const named = (python: object) => ({ 'inquest.json': JSON.stringify({ python }) });
  const cases: [string, Files, RegExp, Asking?][] = [
    [
      'a missing variable',
      withSettings('import os\nos.environ["MAIL_HOST"]'),
      /KeyError at settings.py:6.*MAIL_HOST.*envFile/s,
    ],
    ['a migration', brokenMigration, /OperationalError: no such table: absent.*migrations apply/s],
    ['a migration, from a source file', brokenMigration, /no such table: absent/, { file: 'blog/models.py' }],
    ['a migration under pytest', { ...brokenMigration, ...withPytest }, /no such table: absent.*--reuse-db/s],
    ['a model with no migration', { 'blog/migrations/__init__.py': '' }, /no such table: blog_post.*makemigrations/s],
    ['a system check', withSettings('CACHES = {}'), /SystemCheckError.*caches\.E001.*manage\.py test/s],
    ['an unknown option', named({ testArgs: ['--nonsense'] }), /--nonsense.*python\.testArgs/s],
    [
      'a runner of another kind',
      { ...withSettings('TEST_RUNNER = "shim.Shim"'), 'shim.py': 'class Shim: pass' },
      /Shim is not built on.*`pytest`/s,
    ],
    ['pytest with no settings', named({ framework: 'pytest' }), /ImproperlyConfigured.*pytest-django.*`django`/s],
    ['no Django', {}, /no module named django.*Install/, { python: pythons.bare }],
  ];
  test.each(cases)('%s', async (_, files, words, { file = 'blog/tests.py', ...asking } = {}) => {
    const report = await explain(projectWith(files), file, { ...quickly, ...asking });
    expect(report).toMatchObject({ outcome: 'not-run', suspects: [], explanation: expect.stringMatching(words) });
  });
});
