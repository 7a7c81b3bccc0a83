import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import type { TestDraft, TestSubject } from '../../witness-tests';
import { assertionsOf, type Framework } from './assertions';
import { scriptOf, Unwritable } from './script';

const mostFilesRead = 30;

/** Writes a witness as a test in the project's framework, at the end of the module's test file. */
export async function draftPythonTest(subject: TestSubject): Promise<TestDraft> {
  const { workspace, path, moduleName } = subject;
  const file = testFileFor(subject);
  const existing = workspace.read(file) ?? '';
  const framework = frameworkOf(subject, existing);
  const stem = `test_${subject.function.replace(/\W+/g, '_').replace(/_+/g, '_').replace(/^_|_$/g, '').toLowerCase()}_keeps_its_behaviour`;
  let name = stem;
  for (let count = 2; existing.includes(`def ${name}(`); count++) name = `${stem}_${count}`;
  if (!/^[\p{L}_][\p{L}\d_.]*$/u.test(moduleName)) {
    return { outcome: 'declined', reason: `${basename(path)} has a name that Python cannot import.` };
  }
  let body: string[];
  let names: string[];
  try {
    const script = scriptOf(subject);
    const assertions = assertionsOf(subject, script, framework);
    [body, names] = [[...script.setup, ...assertions], [...script.imports]];
  } catch (error) {
    if (!(error instanceof Unwritable)) throw error;
    return { outcome: 'declined', reason: `The witness cannot be written as a test: ${error.message}.` };
  }
  const grammar = await loadGrammar('python');
  const { code, text } = grammar.read(existing, (root) => {
    const test = [`def ${name}(${framework === 'unittest' ? 'self' : ''}):`, ...body.map((line) => `    ${line}`)];
    const needs = (pattern: RegExp, line: string) => (pattern.test(body.join('\n')) ? [line] : []);
    const hasClass = testClassOf(root) !== undefined;
    const imports = [
      ...['asyncio', 'contextlib', 'io'].flatMap((module) => needs(new RegExp(`\\b${module}\\.`), `import ${module}`)),
      ...(framework === 'unittest' && !hasClass ? ['import unittest'] : []),
      ...needs(/\bMagicMock\(/, 'from unittest.mock import MagicMock'),
      ...needs(/\[call\(/, 'from unittest.mock import call'),
      ...needs(/\bpytest\./, 'import pytest'),
      ...names.map((each) => `from ${moduleName} import ${each}`),
    ];
    return insert(root, existing, test, imports, framework);
  });
  const folders = JSON.stringify([dirname(file), workspace.project]);
  const portableText = `import sys\nsys.path[:0] = ${folders}\n${text}`;
  return { outcome: 'drafted', name, framework, code, file, text, portableText };
}

/** The module's own test file, or else a new one among the project's tests. */
function testFileFor({ workspace, path, testFiles }: TestSubject): string {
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
  return inNamesake ?? own[0] ?? join((isImportable && usual) || dirname(path), `test_${stem}.py`);
}

function frameworkOf({ workspace, testFiles }: TestSubject, existing: string): Framework {
  const chosen = workspace.settings.python.framework;
  if (chosen === 'pytest' || chosen === 'unittest') return chosen;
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

  const headEnd = statements.findIndex(
    (node, at) => !/import/.test(node.type) && !(at === 0 && /^[rR]?["']/.test(node.text)),
  );
  const head = headEnd < 0 ? statements : statements.slice(0, headEnd);
  const hasAlready = (line: string) => {
    const [from = '', name] = line.split(/import /);
    return head.some(
      ({ text }) =>
        text.startsWith(`${from}import `) && text.split(/[\s,()]+/).includes(name ?? '') && !/ as /.test(text),
    );
  };
  const lastImport = head.at(-1);
  lines.splice(lastImport ? lastLine(lastImport) : 0, 0, ...imports.filter((line) => !hasAlready(line)));
  return { code: [...imports, '', '', ...(suite ? test : definition)].join('\n'), text: `${lines.join('\n')}\n` };
}
