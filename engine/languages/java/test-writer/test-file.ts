import { basename, dirname, join, sep } from 'node:path';
import { lastLine, type SyntaxNode } from '../../../syntax/grammar';
import { foldersUpFrom } from '../../../workspace/paths';
import { type TestHome, textOf } from '../../test-homes';
import { importsOf, packageOf } from '../syntax/header';

export interface JUnit {
  name: 'JUnit 4' | 'JUnit 5';
  annotation: string;
  assertions: string;
  /** JUnit 4 has had it only since 4.13. */
  hasAssertThrows: boolean;
}

const mostFilesRead = 20;
const usesJUnit = /^import\s+(static\s+)?org\.junit\./m;

/** The class's own JUnit test, or else a new one in its package among the project's tests. */
export function testFileFor(home: TestHome, packageName: string): string {
  const { path, testFiles } = home;
  const stem = basename(path, '.java');
  const names = [`${stem}Test`, `${stem}Tests`, `Test${stem}`, `${stem}ContractTest`].map((name) => `${name}.java`);
  const canTakeTest = (file: string) => {
    const text = textOf(home, file);
    // A runner of its own or an abstract class would run a new test in some other way, or never.
    const isUnusual = /@RunWith\(\s*(Parameterized|Suite|Enclosed)|^(public )?abstract class|extends TestCase\b/m;
    return text === '' || (usesJUnit.test(text) && packageOf(text) === packageName && !isUnusual.test(text));
  };
  const own = names.flatMap((name) => testFiles.filter((file) => basename(file) === name)).find(canTakeTest);
  const folder = testFolderFor(home, packageName);
  const count = (ending: string) => testFiles.filter((file) => file.endsWith(ending)).length;
  const ending = count('Tests.java') > count('Test.java') ? 'Tests.java' : 'Test.java';
  return own ?? [join(folder, stem + ending)].find(canTakeTest) ?? join(folder, `${stem}ContractTest.java`);
}

function testFolderFor(home: TestHome, packageName: string): string {
  const [main, test] = ['main', 'test'].map((name) => ['', 'src', name, 'java', ''].join(sep));
  if (main && test && home.path.includes(main)) return dirname(home.path.replace(main, test));
  const [model] = home.testFiles;
  if (!model) return dirname(home.path);
  const depth = packageOf(textOf(home, model)).split('.').filter(Boolean);
  return join(dirname(model), ...depth.map(() => '..'), ...packageName.split('.'));
}

export const buildFilesOf = ({ workspace }: TestHome): string[] =>
  foldersUpFrom(workspace.project, workspace.root).flatMap((folder) =>
    ['pom.xml', 'build.gradle', 'build.gradle.kts'].map((name) => join(folder, name)),
  );

/** By the test file's own text, then by the other tests, then by the build. */
export function junitOf(home: TestHome, ownText: string): JUnit {
  const { workspace, testFiles } = home;
  const others = testFiles.slice(0, mostFilesRead).map((file) => textOf(home, file));
  const builds = buildFilesOf(home).map((file) => workspace.read(file) ?? '');
  const jars = workspace.listFiles(join(workspace.project, 'lib'), (file) => file.endsWith('.jar')).join('\n');
  const witness = [ownText, others.join('\n'), builds.join('\n'), jars].find((text) => /\bjunit\b/.test(text));
  if (witness === undefined || /jupiter|junit-platform/.test(witness)) {
    const api = 'org.junit.jupiter.api';
    return { name: 'JUnit 5', annotation: `${api}.Test`, assertions: `${api}.Assertions`, hasAssertThrows: true };
  }
  const hasAssertThrows = [...builds, jars].some((text) => /\b4\.13\b/.test(text));
  return { name: 'JUnit 4', annotation: 'org.junit.Test', assertions: 'org.junit.Assert', hasAssertThrows };
}

/** Each of `wanted` is what stands after the word `import`. A static name that comes from elsewhere stays so. */
export function lackingImports(text: string, wanted: string[]): string[] {
  const present = importsOf(text);
  const isThere = (each: string) => present.includes(each) || present.includes(each.replace(/[^.]+$/, '*'));
  const isTaken = (each: string) => present.some((other) => other.split('.').at(-1) === each.split('.').at(-1));
  return [...new Set(wanted)].filter((each) => !isThere(each) && !isTaken(each)).sort();
}

/** Puts each import among those of its kind, static or not, by the alphabet. */
export function addImports(root: SyntaxNode, lines: string[], imports: string[]): void {
  const present = root.namedChildren.filter(({ type }) => type === 'import_declaration');
  const header = root.namedChildren.find(({ type }) => type === 'package_declaration');
  const groups = [true, false].flatMap((isStatic) => {
    const added = imports.filter((each) => each.startsWith('static ') === isStatic).map((each) => `import ${each};`);
    const peers = present.filter(({ text }) => /^import\s+static\b/.test(text) === isStatic);
    const lineFor = (statement: string) => {
      const earlier = peers.findLast(({ text }) => text < statement);
      return earlier ? lastLine(earlier) : (peers[0]?.startPosition.row ?? 0);
    };
    if (added.length === 0 || peers.length > 0) return added.map((each) => ({ line: lineFor(each), added: [each] }));
    const before = present.at(-1) ?? header;
    return before ? { line: lastLine(before), added: ['', ...added] } : { line: 0, added: [...added, ''] };
  });
  for (const { line, added } of groups.sort((a, b) => a.line - b.line).reverse()) lines.splice(line, 0, ...added);
}
