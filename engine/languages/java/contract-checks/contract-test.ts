import { basename } from 'node:path';
import { loadGrammar } from '../../../syntax/grammar';
import { scriptOf } from '../../call-scripts';
import type { CheckedFile, ContractTest } from '../../contract-checks';
import { indented, marginOf, textOf, unusedName } from '../../test-homes';
import type { TestDraft } from '../../test-writer';
import { importsOf } from './java-caller';
import { javaSpelling, replaceQualified } from './spelling';
import { addImports, type JUnit, junitOf, lackingImports, testFileFor } from './test-file';

/** Adds a JUnit test at the end of the class's test class. */
export async function draftJavaContractTest(subject: ContractTest): Promise<TestDraft> {
  const { home, title } = subject;
  const packageName = subject.file.outline.packageName ?? '';
  const file = testFileFor(home, packageName);
  const junit = junitOf(home, textOf(home, file));
  const access = junit.name === 'JUnit 4' ? 'public ' : '';
  const header = packageName ? `package ${packageName};\n\n` : '';
  const existing = textOf(home, file) || `${header}${access}class ${basename(file, '.java')} {\n}\n`;
  const name = unusedName(camelCase(title), '', (each) => existing.includes(` ${each}(`));
  const { body, types } = withShortNames(bodyOf(subject, junit), packageName, existing);
  const asserted = ['assertThrows', 'assertTrue', 'fail'].filter((each) => body.join('\n').includes(`${each}(`));
  const imports = lackingImports(existing, [
    ...[junit.annotation, ...types, ...subject.names.flatMap((each) => importsFor(each, subject.file))],
    ...asserted.map((each) => `static ${junit.assertions}.${each}`),
  ]);
  const test = ['@Test', `${access}void ${name}() throws Exception {`, ...indented(body, '    ', '    '), '}'];
  return (await loadGrammar('java')).read(existing, (root): TestDraft => {
    const members = root.namedChildren
      .find((node) => node.childForFieldName('name')?.text === basename(file, '.java'))
      ?.childForFieldName('body');
    if (root.hasError || !members) {
      const fault = root.hasError ? 'has a syntax error' : 'holds no class of its own name';
      return { outcome: 'declined', reason: `${home.workspace.relative(file)} ${fault}.` };
    }
    const first = members.firstNamedChild;
    const step = marginOf(first ? existing.split('\n')[first.startPosition.row] : '') || '    ';
    const added = [...(first ? [''] : []), ...indented(test, step, step)].join('\n');
    const closing = members.endIndex - 1;
    const lines = `${existing.slice(0, closing).trimEnd()}\n${added}\n${existing.slice(closing)}`.split('\n');
    addImports(root, lines, imports);
    const text = lines.join('\n');
    const code = [...imports.map((each) => `import ${each};`), ...(imports.length > 0 ? [''] : []), ...test].join('\n');
    return { outcome: 'drafted', name, framework: junit.name, code, file, text };
  });
}

function bodyOf({ callee, call, expectation, sentence }: ContractTest, junit: JUnit): string[] {
  const script = scriptOf(javaSpelling, callee, call);
  // The compiler reads `\u` even in a comment.
  const setup = [`// ${sentence.replaceAll('\\u', '\\\\u')}`, ...script.setup];
  if (expectation.kind === 'accepts') return [...setup, `assertTrue(${expectation.condition});`, `${script.call};`];
  if (expectation.kind === 'ensures') {
    const taken = callee.result ? `${callee.result} ${script.bindings.result} = ` : '';
    return [...setup, `${taken}${script.call};`, `assertTrue(${expectation.condition});`];
  }
  const exception = callee.exceptions[expectation.exception]?.source;
  if (junit.hasAssertThrows) return [...setup, `assertThrows(${exception}.class, () -> ${script.call});`];
  return [
    ...[...setup, 'try {', `    ${script.call};`, `} catch (${exception} thrown) {`, '    return;', '}'],
    `fail("Expected ${expectation.exception}");`,
  ];
}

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
  return { body: lines.map((line) => replaceQualified(line, shorten)), types };
}

/** What makes a name of the method's own file mean the same in another file of its package. */
function importsFor(dotted: string, { workspace, path, outline }: CheckedFile): string[] {
  const [name = ''] = dotted.split(/[.<]/);
  const imported = importsOf(workspace.read(path) ?? '').filter((each) => each.endsWith(`.${name}`));
  if (imported.length > 0 || !outline.packageName) return imported;
  const nested = outline.types.find((type) => type.name.endsWith(`.${name}`));
  if (nested) return [`${outline.packageName}.${nested.name}`];
  const owner = outline.types.find(({ members }) => members.some((each) => each.isStatic && each.name === name));
  return owner ? [`static ${outline.packageName}.${owner.name}.${name}`] : [];
}

const camelCase = (title: string): string =>
  title
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word !== '')
    .map((word, at) => (at === 0 ? word.charAt(0).toLowerCase() : word.charAt(0).toUpperCase()) + word.slice(1))
    .join('');
