import { basename } from 'node:path';
import { lastLine, loadGrammar } from '../../../syntax/grammar';
import type { Cell } from '../../observing-kit';
import { indented, marginOf, type TestHome, textOf, unusedName } from '../../test-homes';
import type { TestDraft } from '../../test-writer';
import { importsOf } from '../syntax/header';
import { helpersFor } from './helpers';
import { addImports, type JUnit, junitOf, lackingImports, testFileFor } from './test-file';

export interface NewTest {
  home: TestHome;
  packageName: string;
  title: string;
  /** A type may be written with its package. */
  body(junit: JUnit): string[];
  imports: string[];
  /** The values of its parameters, for each of its cases. */
  table?: Cell[][];
  /** The test that it goes after, as it shares that one's fixtures. Default: the end of the class's own test class. */
  beside?: { file: string; line: number };
}

const assertions = [
  'assertThrows',
  'assertTrue',
  'assertFalse',
  'assertNull',
  'assertEquals',
  'assertArrayEquals',
  'assertSame',
  'fail',
];

export async function draftTest(test: NewTest): Promise<TestDraft> {
  const { home, packageName, beside } = test;
  const file = beside?.file ?? testFileFor(home, packageName);
  const junit = junitOf(home, textOf(home, file));
  const access = junit.name === 'JUnit 4' ? 'public ' : '';
  const header = packageName ? `package ${packageName};\n\n` : '';
  const existing = textOf(home, file) || `${header}${access}class ${basename(file, '.java')} {\n}\n`;
  const name = unusedName(camelCase(test.title), '', (each) => existing.includes(` ${each}(`));
  const statements = test.body(junit);
  const { table } = test;
  const parameters = table?.[0]?.map((each) => `${each.type} ${each.name}`).join(', ') ?? '';
  const method = [
    ...(table ? casesFor(name, table) : ['@Test']),
    `${access}void ${name}(${parameters}) throws Exception {`,
    ...indented(statements, '    ', '    '),
    '}',
  ];
  const { lines: own, types } = withShortNames([...method, ...helpersFor(statements, existing)], packageName, existing);
  const asserted = assertions.filter((each) => statements.join('\n').includes(`${each}(`));
  const imports = lackingImports(existing, [
    ...(table ? [] : [junit.annotation]),
    ...types,
    ...test.imports,
    ...asserted.map((each) => `static ${junit.assertions}.${each}`),
  ]);
  return (await loadGrammar('java')).read(existing, (root): TestDraft => {
    const members = root.namedChildren
      .find((node) => node.childForFieldName('name')?.text === basename(file, '.java'))
      ?.childForFieldName('body');
    if (root.hasError || !members) {
      const fault = root.hasError ? 'has a syntax error' : 'holds no class of its own name';
      return { outcome: 'declined', reason: `${home.workspace.relative(file)} ${fault}.` };
    }
    const first = members.firstNamedChild;
    const marginAt = (row = -1) => marginOf(existing.split('\n')[row]);
    const step = marginAt(first?.startPosition.row) || '    ';
    const model = beside && root.descendantsOfType('method_declaration').find((each) => lastLine(each) >= beside.line);
    const added = [
      ...(first ? [''] : []),
      ...indented(own, model ? marginAt(model.startPosition.row) : step, step),
    ].join('\n');
    const [before, after] = [
      existing.slice(0, model?.endIndex ?? members.endIndex - 1),
      existing.slice(model?.endIndex ?? members.endIndex - 1),
    ];
    const lines = `${before.trimEnd()}\n${added}${model ? '' : '\n'}${after}`.split('\n');
    addImports(root, lines, imports);
    const code = [...imports.map((each) => `import ${each};`), ...(imports.length > 0 ? [''] : []), ...own].join('\n');
    return { outcome: 'drafted', name, framework: junit.name, code, file, text: lines.join('\n') };
  });
}

/** JUnit finds them by the name of their test. */
function casesFor(name: string, table: Cell[][]): string[] {
  const params = 'org.junit.jupiter.params';
  const rows = table.map((cells) => `${params}.provider.Arguments.of(${cells.map(({ source }) => source).join(', ')})`);
  return [
    `static java.util.stream.Stream<${params}.provider.Arguments> ${name}() throws Exception {`,
    '    return java.util.stream.Stream.of(',
    ...rows.map((row, at) => `            ${row}${at < rows.length - 1 ? ',' : ');'}`),
    '}',
    '',
    `@${params}.ParameterizedTest`,
    `@${params}.provider.MethodSource`,
  ];
}

export const withoutPackages = (source: string): string => replaceQualified(source, (_, name) => name);

/** Drops the packages of types, and says what to import for that. A name that is spoken for keeps its package. */
function withShortNames(lines: string[], ownPackage: string, existing: string) {
  const meanings = new Map(importsOf(existing).map((each) => [each.split('.').at(-1), each]));
  const types: string[] = [];
  const isVariable = (name: string) => lines.some((line) => line.includes(` ${name} = `));
  const shorten = (packageName: string, name: string) => {
    const whole = `${packageName}.${name}`;
    if ((packageName !== ownPackage && isVariable(packageName)) || (meanings.get(name) ?? whole) !== whole)
      return whole;
    meanings.set(name, whole);
    if (packageName !== ownPackage && packageName !== 'java.lang') types.push(whole);
    return name;
  };
  return { lines: lines.map((line) => replaceQualified(line, shorten)), types };
}

/** Rewrites each type that is written with its package, outside strings and comments. */
const replaceQualified = (source: string, replace: (packageName: string, name: string) => string): string =>
  source.replace(
    /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|\/\/.*|(?<![\w.])((?:[a-z]\w*\.)+)([A-Z]\w*)/g,
    (whole, prefix?: string, name?: string) => (prefix && name ? replace(prefix.slice(0, -1), name) : whole),
  );

const camelCase = (title: string): string =>
  title
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word !== '')
    .map((word, at) => (at === 0 ? word.charAt(0).toLowerCase() : word.charAt(0).toUpperCase()) + word.slice(1))
    .join('');
