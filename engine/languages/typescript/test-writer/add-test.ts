import { existsSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { foldersUpFrom } from '../../../workspace/paths';
import type { LineSpan } from '../../line-span';
import { indented, marginOf, renamed, type TestHome, textOf, unusedName } from '../../test-homes';
import type { TestDraft } from '../../test-writer';
import { importLines, joinImport, lineForImports, type TestImport, withoutClashes } from './imports';
import { testFileFor, unitTestFiles } from './test-file';
import { isTypeScript, type TestStyle, testStyleOf } from './test-style';

export interface TypeScriptTest {
  title: string;
  /** Statements with semicolons and double quotes, indented by four spaces a level. They take the file's style. */
  body: string[];
  /** Beyond `test`, `expect` and `assert`. */
  imports: TestImport[];
  isAsync?: boolean;
  /** The lines of a list of cases, and the parameters that take each one. */
  table?: { rows: string[]; parameters: string };
}

/** A test of the project's own, beside which a new one goes, under the same hooks. */
export interface Model extends LineSpan {
  file: string;
  /** What is called with the title, such as `it` or `test.each([1])`. */
  opening: string;
  parameters: string;
}

export const grammarFor = (path: string) =>
  loadGrammar(isTypeScript(path) && !path.endsWith('x') ? 'typescript' : 'tsx');

/** Adds a test in the project's framework: at the end of the module's test file, or of the one suite that fills it. */
export async function addTypeScriptTest(
  home: TestHome,
  write: (style: TestStyle) => TypeScriptTest,
  model?: Model,
): Promise<TestDraft> {
  const file = model?.file ?? testFileFor(home);
  const existing = textOf(home, file);
  const style = testStyleOf(home, file);
  const grammar = await grammarFor(file);
  const written = write(style);
  const { title, isAsync, table } = written;
  const { imports, aliases } = grammar.read(existing, (root) => withoutClashes(root, written.imports));
  const body = written.body.map((line) => renamed(line, aliases));
  const name = unusedName(title, ' ', (each) =>
    ['"', "'"].some((quote) => [quote, ': case'].some((end) => existing.includes(`(${quote}${each}${end}`))),
  );
  const callee = table
    ? `${style.keyword}.each(${renamed(table.rows.join('\n'), aliases)})`
    : (model?.opening ?? style.keyword);
  const parameters = table?.parameters ?? model?.parameters ?? '()';
  const opening = `${callee}(${JSON.stringify(table ? `${name}: case %#` : name)}, ${isAsync ? 'async ' : ''}${parameters} => {`;
  const test = [...(table ? opening.split('\n') : [opening]), ...body.map((line) => `    ${line}`), '});'].map((line) =>
    inStyle(line, style),
  );
  return grammar.read(existing, (root): TestDraft => {
    if (root.hasError) return { outcome: 'declined', reason: `${home.workspace.relative(file)} has a syntax error.` };
    const wanted = [...frameworkImports(style, [opening, ...body]), ...imports];
    const lines = existing === '' ? [] : existing.replace(/\n$/, '').split('\n');
    const suite = soleSuite(root);
    const inSuite = suite ? marginOf(lines[suite.startPosition.row]) + style.step : '';
    const margin = model ? marginOf(lines[model.startLine - 1]) : inSuite;
    lines.splice(
      model?.endLine ?? (suite ? lastLine(suite) - 1 : lines.length),
      0,
      '',
      ...indented(test, margin, style.step),
    );
    const added = importLines(root, file, wanted, style);
    const apart = added.filter((statement) => !joinImport(root, lines, statement));
    const text = `${lines.toSpliced(lineForImports(root), 0, ...apart).join('\n')}\n`;
    // A new file is tried from another folder, where only absolute paths lead to the project.
    const portableText = text.replace(/(?<=(?:from |require\()['"])\.\.?\/[^'"]*/g, (path) =>
      resolve(dirname(file), path).replaceAll('\\', '/'),
    );
    return {
      outcome: 'drafted',
      name,
      framework: style.framework,
      file,
      text,
      portableText,
      packages: foldersUpFrom(dirname(file))
        .map((folder) => join(folder, 'node_modules'))
        .find((each) => existsSync(each)),
      carrier: unitTestFiles(home).find((each) => extname(each) === extname(file)),
      code: [...added, ...(added.length > 0 ? [''] : []), ...indented(test, '', style.step)].join('\n'),
    };
  });
}

export function inStyle(line: string, { quote, hasSemicolons }: TestStyle): string {
  if (line.trimStart().startsWith('//')) return line;
  const quoted = line.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, (text) =>
    /['"]/.test(text.slice(1, -1)) ? text : quote + text.slice(1, -1) + quote,
  );
  return hasSemicolons ? quoted : quoted.replace(/;$/, '');
}

export function frameworkImports({ framework, keyword, hasGlobals }: TestStyle, lines: string[]): TestImport[] {
  const from = { Vitest: 'vitest', Jest: '@jest/globals', Mocha: 'mocha', 'node:test': 'node:test' }[framework];
  const calls = (pattern: RegExp) => lines.some((line) => pattern.test(line));
  const uses = (name: string) => lines.some((line) => new RegExp(`^\\s*(await )?${name}[.(]`).test(line));
  return [
    ...(uses('assert') ? [{ from: 'node:assert/strict', name: 'assert', isDefault: true }] : []),
    ...(calls(/\bvi\.\w+\(/) ? [{ from, name: 'vi' }] : []),
    ...(calls(/\bjest\.\w+\(/) && !hasGlobals ? [{ from, name: 'jest' }] : []),
    ...(calls(/(?<![\w.])mock\.(fn|method)\(/) ? [{ from: 'node:test', name: 'mock' }] : []),
    ...(hasGlobals ? [] : [keyword, 'expect'].filter(uses).map((name) => ({ from, name }))),
  ];
}

/** The block of a `describe` that holds all of a file's tests, if its closing brace starts a line. */
function soleSuite(root: SyntaxNode): SyntaxNode | undefined {
  const tests = root.namedChildren.filter((node) => /^(describe|suite|it|test)\b/.test(node.text));
  const [only] = tests;
  if (!only || tests.length > 1 || !/^(describe|suite)\(/.test(only.text)) return undefined;
  const block = only.firstNamedChild?.childForFieldName('arguments')?.lastNamedChild?.childForFieldName('body');
  return block?.type === 'statement_block' && /\n\s*}$/.test(block.text) ? block : undefined;
}
