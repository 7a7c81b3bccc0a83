// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These are the editor's variables.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsLayers } from '../../../extension/workspace/settings-layers';

const cwd = import.meta.dirname;
const layers = (settings: Record<string, unknown>, activeInterpreter?: string) =>
  settingsLayers({ cwd, activeInterpreter, folders: new Map([['api', '/api']]), setByUser: (name) => settings[name] });

test('settings that are unset, empty or invalid leave inquest.json in charge', () => {
  const languages = { python: {}, node: {}, java: {} };
  const nothing = { overrides: { ...languages, budgets: {} }, fallbacks: languages };
  expect(layers({})).toStrictEqual(nothing);
  expect(
    layers({
      'inquest.python.interpreter': ' ',
      'inquest.model.runs': 99,
      'python.defaultInterpreterPath': 'python',
      'python.testing.pytestArgs': 'tests',
      'python.envFile': '${workspaceFolder}/missing.env',
    }),
  ).toStrictEqual(nothing);
});

test('Inquest’s own settings override', () => {
  const settings = {
    'inquest.python.interpreter': '${workspaceFolder:api}/python',
    'inquest.node.runtime': 'node22',
    'inquest.java.home': '/jdk',
    'inquest.java.buildTool': '${workspaceFolder:api}/mvnw',
    'inquest.model.runs': 2,
    'inquest.model.tokenCap': 900,
  };
  expect(layers(settings).overrides).toEqual({
    python: { interpreter: '/api/python' },
    node: { runtime: 'node22' },
    java: { home: '/jdk', buildTool: '/api/mvnw' },
    budgets: { modelRuns: 2, modelTokens: 900 },
  });
});

test('the Python extension’s settings fall back, its active interpreter first', () => {
  const settings = {
    'python.defaultInterpreterPath': '/default',
    'python.testing.pytestArgs': ['-c', '${workspaceFolder}/p.ini', '${other}'],
    'python.envFile': '${workspaceFolder}/settings-layers.test.ts',
  };
  expect(layers(settings).fallbacks.python).toEqual({
    interpreter: '/default',
    testArgs: ['-c', `${cwd}/p.ini`, '${other}'],
    envFile: join(cwd, 'settings-layers.test.ts'),
  });
  expect(layers(settings, '/active').fallbacks.python?.interpreter).toBe('/active');
});

test('unittest is chosen only where pytest is not enabled too', () => {
  const unittest = { 'python.testing.unittestEnabled': true };
  expect(layers(unittest).fallbacks.python).toEqual({ framework: 'unittest' });
  expect(layers({ ...unittest, 'python.testing.pytestEnabled': true }).fallbacks.python).toEqual({});
});

test('the Vitest extension’s Node and the Java extension’s default JDK fall back', () => {
  const jdks = [{ path: '/jdk11' }, { path: '/jdk21', default: true }];
  const { fallbacks } = layers({ 'vitest.nodeExecutable': '/node', 'java.configuration.runtimes': jdks });
  expect(fallbacks).toMatchObject({ node: { runtime: '/node' }, java: { home: '/jdk21' } });
});

test("the options of `manage.py test` are taken from among unittest's", () => {
  const given = ['-v', '-s', '.', '--settings', 'site.testing', '--tag=quick', '-p', 'test*.py'];
  const { python } = layers({ 'python.testing.unittestEnabled': true, 'python.testing.unittestArgs': given }).fallbacks;
  expect(python?.testArgs).toEqual(['--settings', 'site.testing', '--tag=quick']);
});
