import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { foldersUpFrom } from '../../../workspace/paths';
import type { LineSpan } from '../../line-span';
import { marginOf, renamed, type TestHome, textOf, unusedName } from '../../test-homes';
import type { TestDraft } from '../../test-writer';
import { addImports, merged, standardModules, withoutClashes } from './imports';
import type { Framework } from './style';

export interface PythonTest {
  /** Any words. They become its name. */
  title: string;
  body: string[];
  /** Statements, beyond those for the standard library and the framework. */
  imports: string[];
  /** The lines above its header, and the parameters that those supply. */
  decorators?: string[];
  parameters?: string[];
}

/** A test of the project's own, beside which a new one goes, with the same fixtures. */
export interface Model extends LineSpan {
  file: string;
  decorators: string[];
  parameters: string;
  isAsync: boolean;
}

const mockNames = ['AsyncMock', 'MagicMock', 'call', 'patch'];
const mostFilesRead = 30;

/** Adds a test in the project's framework, at the end of the module's test file. */
export async function addPythonTest(
  home: TestHome,
  moduleName: string,
  write: (framework: Framework) => PythonTest,
  model?: Model,
): Promise<TestDraft> {
  if (!/^[\p{L}_][\p{L}\d_.]*$/u.test(moduleName)) {
    return { outcome: 'declined', reason: `${basename(home.path)} has a name that Python cannot import.` };
  }
  const file = model?.file ?? testFileFor(home);
  const existing = textOf(home, file);
  const framework = frameworkFor(home, model);
  const written = write(framework);
  const { title, parameters = [] } = written;
  const stem = `test_${title
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/^_|_$/g, '')
    .toLowerCase()}`;
  const name = unusedName(stem, '_', (each) => existing.includes(`def ${each}(`));
  return (await loadGrammar('python')).read(existing, (root): TestDraft => {
    if (root.hasError) return { outcome: 'declined', reason: `${home.workspace.relative(file)} has a syntax error.` };
    const { imports: own, aliases } = withoutClashes(root, written.imports);
    const [body = [], decorators = []] = [written.body, written.decorators].map((lines) =>
      lines?.map((line) => renamed(line, aliases)),
    );
    const fixtures = ['tmp_path', 'monkeypatch'].filter((each) => body.some((line) => line.includes(each)));
    const listed = [...(framework === 'unittest' ? ['self'] : fixtures), ...parameters].join(', ');
    const header = `${model?.isAsync ? 'async ' : ''}def ${name}${model?.parameters ?? `(${listed})`}:`;
    const test = [...(model?.decorators ?? decorators), header, ...body.map((line) => `    ${line}`)];
    const statements = [...decorators, ...body].filter((line) => !line.startsWith('"""')).join('\n');
    const needs = (pattern: RegExp, line: string) => (pattern.test(statements) ? [line] : []);
    const hasClass = testClassOf(root) !== undefined;
    const imports = [
      ...standardModules.flatMap((module) => needs(new RegExp(`(?<![\\w."'])${module}\\.`), `import ${module}`)),
      ...(framework === 'unittest' && !hasClass && !model ? ['import unittest'] : []),
      ...mockNames.flatMap((each) => needs(new RegExp(`(?<![\\w.])${each}[(.]`), `from unittest.mock import ${each}`)),
      ...needs(/\bpytest\./, 'import pytest'),
      ...own,
    ];
    const wanted = [...new Set(imports)];
    const { code, text } = model
      ? insertAfter(model, root, existing, test, wanted)
      : insert(root, existing, test, wanted, framework);
    const folders = JSON.stringify([importRootOf(file), home.workspace.project, join(home.workspace.project, 'src')]);
    const portableText = `import sys\nsys.path[:0] = ${folders}\n${text}`;
    return { outcome: 'drafted', name, framework, code, file, text, portableText };
  });
}

/** As a test runner finds it. With a package's own folder on the path, its `email.py` would hide Python's. */
function importRootOf(file: string): string {
  const folder = dirname(file);
  return foldersUpFrom(folder).find((each) => !existsSync(join(each, '__init__.py'))) ?? folder;
}

export const frameworkFor = (home: TestHome, model?: Model): Framework =>
  model && !model.parameters.startsWith('(self')
    ? 'pytest'
    : frameworkOf(home, textOf(home, model?.file ?? testFileFor(home)));

/** The module's own test file, or else a new one among the project's tests. */
function testFileFor({ workspace, path, testFiles }: TestHome): string {
  const stem = basename(path) === '__init__.py' ? basename(dirname(path)) : basename(path, '.py').replace(/^_+/, '');
  const own = testFiles.filter((each) => [`test_${stem}.py`, `${stem}_test.py`].includes(basename(each)));
  const inNamesake = own.find((each) =>
    dirname(each)
      .split(/[\\/]/)
      .includes(basename(dirname(path))),
  );
  const usual = ['tests', 'test'].map((name) => join(workspace.project, name)).find(existsSync);
  // A module in a plain folder can be imported only from beside it.
  const isImportable =
    existsSync(join(dirname(path), '__init__.py')) ||
    [workspace.project, join(workspace.project, 'src')].includes(dirname(path));
  // A project that names its tests the other way may collect no others.
  const endsInTest = testFiles.length > 0 && testFiles.every((each) => each.endsWith('_test.py'));
  const name = endsInTest ? `${stem}_test.py` : `test_${stem}.py`;
  return inNamesake ?? own[0] ?? join((isImportable && usual) || dirname(path), name);
}

function frameworkOf({ workspace, testFiles }: TestHome, existing: string): Framework {
  const chosen = workspace.settings.python.framework;
  if (chosen === 'pytest' || chosen === 'unittest') return chosen;
  if (chosen === 'django') return 'unittest';
  const texts = existing ? [existing] : testFiles.slice(0, mostFilesRead).map((file) => workspace.read(file) ?? '');
  if (texts.length > 0)
    return 2 * texts.filter((text) => /\bTestCase\b/.test(text)).length > texts.length ? 'unittest' : 'pytest';
  const configures = (name: string) => workspace.read(join(workspace.project, name))?.includes('pytest');
  // Any runner can run a unittest case.
  return ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini', 'conftest.py'].some(configures)
    ? 'pytest'
    : 'unittest';
}

const testClassOf = (root: SyntaxNode) =>
  root.namedChildren.findLast((node) => /TestCase\b/.test(node.childForFieldName('superclasses')?.text ?? ''));

function insert(root: SyntaxNode, existing: string, test: string[], imports: string[], framework: Framework) {
  const statements = root.namedChildren.filter(({ type }) => type !== 'comment');
  const suite = framework === 'unittest' ? testClassOf(root) : undefined;
  const lines = existing === '' ? [] : existing.replace(/\n$/, '').split('\n');
  const firstMember = suite?.childForFieldName('body')?.firstNamedChild;
  const margin = (firstMember && /^\s+/.exec(lines[firstMember.startPosition.row] ?? '')?.[0]) || '    ';
  const member = test.map((line) => margin + line.replace(/^( {4})+/, (spaces) => margin.repeat(spaces.length / 4)));
  const definition =
    framework === 'pytest' ? test : suite ? member : ['class BehaviourTest(unittest.TestCase):', ...member];
  const last = suite ?? statements.findLast((node) => !/^if __name__/.test(node.text));
  lines.splice(last ? lastLine(last) : lines.length, 0, ...(suite ? [''] : ['', '']), ...definition);

  addImports(root, lines, imports);
  return {
    code: [...merged(imports), '', '', ...(suite ? test : definition)].join('\n'),
    text: `${lines.join('\n')}\n`,
  };
}

function insertAfter(
  { startLine, endLine }: Model,
  root: SyntaxNode,
  existing: string,
  test: string[],
  imports: string[],
) {
  const lines = existing.replace(/\n$/, '').split('\n');
  const margin = marginOf(lines[startLine - 1]);
  lines.splice(endLine, 0, ...(margin ? [''] : ['', '']), ...test.map((line) => margin + line));
  const added = addImports(root, lines, imports);
  return { code: [...added, ...(added.length > 0 ? ['', ''] : []), ...test].join('\n'), text: `${lines.join('\n')}\n` };
}
