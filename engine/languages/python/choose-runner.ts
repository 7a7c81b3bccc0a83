import { basename, dirname, join, resolve } from 'node:path';
import { foldersUpFrom, isInside } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import type { PythonRuntime } from './start-probe';
import { holdsTests, testFileName } from './test-files';

type PythonFramework = 'pytest' | 'unittest' | 'django';

export interface RunnerChoice {
  /** The first that the interpreter has is used. */
  frameworks: PythonFramework[];
  managePy?: string;
}

/** The files that can configure pytest, each with the sign that it does. */
const pytestConfigurations: [string, RegExp][] = [
  ...['pytest.ini', '.pytest.ini', 'pytest.toml', '.pytest.toml', 'conftest.py'].map((name): [string, RegExp] => [
    name,
    /^/,
  ]),
  ['pyproject.toml', /^\s*\[tool\.pytest\b/m],
  ['setup.cfg', /^\[tool:pytest]/m],
  ['tox.ini', /^\[pytest]/m],
];
const listsToolsOrCommands =
  /^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|noxfile\.py|Pipfile|Makefile|.*requirements.*\.txt)$/;
const mostFilesRead = 200;

const hasLoadTests = (text: string) => /^(def load_tests\b|load_tests\s*=|from .* import .*\bload_tests\b)/m.test(text);

/** Only Django's own runner is ready for its test cases, whatever the helpers beside them are called. */
const hasDjangoCases = (text: string) =>
  /^from (django|rest_framework)\.test\b/m.test(text) && /^class \w+\(.*TestCase\b/m.test(text);

/** unittest would find none of these tests, or not all. */
function needsPytest(text: string): boolean {
  if (/^\s*(import pytest|from pytest)\b/m.test(text)) return true;
  if (hasLoadTests(text) || hasDjangoCases(text)) return false;
  // A plain class is a mixin if another class builds on it.
  const isMixin = (name: string) => new RegExp(`^class \\w+\\([^)]*\\b${name}\\b`, 'm').test(text);
  const plainClasses = [...text.matchAll(/^class (Test\w*)(?:\((?:object)?\))?:/gm)];
  return /^(async )?def test/m.test(text) || plainClasses.some(([, name = '']) => !isMixin(name));
}

/** The runner that the project itself uses for a file, which may be a source file. pytest's being installed is no sign. */
export function chooseRunner({ workspace, environment, cwd }: PythonRuntime, file?: string): RunnerChoice {
  const { framework = 'auto', testArgs = [] } = workspace.settings.python;
  const { MANAGE_PY_PATH, DJANGO_SETTINGS_MODULE } = environment.variables;
  // A drafted test file is tried from outside the project.
  const start = file && isInside(file, workspace.root) ? dirname(file) : workspace.project;
  const folders = [...foldersUpFrom(start, workspace.root), cwd];
  const textOf = (path: string) => workspace.read(path) ?? '';
  // The editor's Python extension knows a Django project by this variable.
  const managePy = MANAGE_PY_PATH
    ? resolve(workspace.root, MANAGE_PY_PATH)
    : folders.map((folder) => join(folder, 'manage.py')).find((path) => /\bdjango\b/i.test(textOf(path)));
  const configuration = folders.flatMap((folder) =>
    pytestConfigurations.flatMap(([name, sign]) => {
      const text = workspace.read(join(folder, name));
      return text !== undefined && sign.test(text) ? [text] : [];
    }),
  );
  const pytestHasDjango =
    /DJANGO_SETTINGS_MODULE|--d[sc]\b|django\.setup\(|settings\.configure\(|pytest[-_]django/.test(
      [...configuration, ...testArgs].join('\n'),
    );
  const isDjango = Boolean(managePy ?? DJANGO_SETTINGS_MODULE);
  const choice = (...frameworks: PythonFramework[]): RunnerChoice => ({ frameworks, managePy });
  // `manage.py test` is how a Django project runs unittest.
  const builtIn: PythonFramework[] = isDjango ? ['django', ...(managePy ? [] : (['unittest'] as const))] : ['unittest'];
  if (framework !== 'auto') return framework === 'unittest' ? choice(...builtIn) : choice(framework);

  const text = file ? textOf(file) : '';
  const isTestFile = file !== undefined && holdsTests(file, () => text);
  const othersNeedPytest = () => testTexts(workspace).some(needsPytest);
  const usesPytest = (): boolean => {
    if (isTestFile && needsPytest(text)) return true;
    if (isDjango) return pytestHasDjango || Boolean(DJANGO_SETTINGS_MODULE && configuration.length > 0 && !managePy);
    if (configuration.length > 0 || testArgs.length > 0) return true;
    if (hasLoadTests(text) || hasLoadTests(textOf(join(start, '__init__.py')))) return false;
    if (!isTestFile && testTexts(workspace).some(hasLoadTests)) return othersNeedPytest();
    return !isTestFile || namesPytest(workspace) || othersNeedPytest();
  };
  return usesPytest() ? choice('pytest', ...builtIn) : choice(...builtIn);
}

/** What the user should know when pytest runs a file. */
export function pytestNotes(workspace: Workspace, files: string[]): string[] {
  const file = files.find((path) => hasLoadTests(workspace.read(path) ?? ''));
  const cure = 'To run the tests that it adds, set `python.framework` to `unittest` in inquest.json.';
  return file
    ? [`The project uses pytest, which does not call \`load_tests\` in ${workspace.relative(file)}. ${cure}`]
    : [];
}

const testTexts = (workspace: Workspace) =>
  workspace
    .listFiles(workspace.project, (path) => testFileName.test(basename(path)))
    .slice(0, mostFilesRead)
    .map((path) => workspace.readSaved(path) ?? '');

const namesPytest = (workspace: Workspace) =>
  workspace
    .listFiles(workspace.project, (path) => listsToolsOrCommands.test(basename(path)))
    .slice(0, mostFilesRead)
    .some((path) => /\bpytest\b/.test(workspace.readSaved(path) ?? ''));
