import { expect, test } from 'vitest';
import { hasLayers, logsIntoProject } from '../../../../support/layers';
import { makeProject, pythons, snapshot } from '../../../../support/project';
import { observe } from './observing';

const manifest = { 'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n' };

test("a set-up that cannot run contained is named, and is not held against the function's assertions", async () => {
  const cwd = makeProject({
    ...manifest,
    'fees.py': 'def fee(days: int) -> int:\n    return 2 * days\n',
    'tests/conftest.py': `
      import pathlib
      import pytest

      @pytest.fixture(autouse=True)
      def index():
          pathlib.Path(__file__).parents[1].with_name("index").mkdir()
    `,
    'tests/test_fees.py': 'from fees import fee\n\ndef test_fee():\n    assert fee(1) == 2\n',
  });
  const { report, claims } = await observe(cwd, 'fees.py', { withTests: true });
  expect(claims('fee')).toContain('fee(');
  expect(report.tests).toEqual([]);
  expect(report.notices).toEqual([
    expect.stringMatching(/^No calls were taken from tests\/test_fees.py::test_fee\..+ write to .+index/),
    expect.stringMatching(/^No test is offered.+The set-up of tests\/test_fees.py fails .+ write to .+index/),
  ]);
});

test.runIf(hasLayers)('a set-up that writes into the project still gives calls and a test', async () => {
  const cwd = makeProject(logsIntoProject);
  const before = snapshot(cwd);
  const { report, text } = await observe(cwd, 'fees.py', { withTests: true });
  expect(report.notices).toEqual([]);
  expect(text).toContain('fee(');
  expect(snapshot(cwd)).toEqual(before);
});

const inFlask = (factory: string, pages: string) =>
  observe(
    makeProject({
      'pyproject.toml': '',
      'shop/__init__.py': `
        from flask import Flask
        from flask_sqlalchemy import SQLAlchemy
        db = SQLAlchemy()
        class LoginManager:
            _user_callback = _request_callback = None
            def init_app(self, app):
                app.login_manager = self
            def user_loader(self, callback):
                self._user_callback = callback
        logins = LoginManager()
        def create_app():
            app = Flask(__name__)
            app.config.update(PAGE=10, SQLALCHEMY_DATABASE_URI="sqlite://")
            ${factory}
            db.init_app(app)
            return app
      `,
      'shop/pages.py': pages,
    }),
    'shop/pages.py',
    { withTests: true, overrides: { python: { interpreter: pythons.flask } } },
  );

test("the test of a handler makes its request, in the project's application", async () => {
  const { text, claims } = await inFlask(
    'pass',
    `
      from flask import current_app, request
      def first():
          return request.args.get("page", 1, type=int) * current_app.config["PAGE"]
    `,
  );
  expect(claims('first')).toMatch(/^with create_app\(\)\.test_request_context\(.*\):\n/);
  expect(text).toContain('from shop import create_app');
});

test('an application whose factory was stopped still gets its extensions, and a failed test says why', async () => {
  const { reasonFor } = await inFlask(
    'open("shop.log", "w")',
    `
      from shop import db, logins
      def dialect():
          return db.engine.name.upper() + str(logins._user_callback("1"))
    `,
  );
  expect(reasonFor('dialect')).toMatch(/^Its assertions did not hold when they were run as tests: RuntimeError: /);
});
