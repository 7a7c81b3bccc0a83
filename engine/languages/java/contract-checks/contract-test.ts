import { scriptOf } from '../../call-scripts';
import type { CheckedFile, ContractTest } from '../../contract-checks';
import type { TestDraft } from '../../test-writer';
import { importsOf } from '../syntax/header';
import { draftTest } from '../test-writer/add-test';
import type { JUnit } from '../test-writer/test-file';
import { javaSpelling } from './spelling';

/** Adds a JUnit test at the end of the class's test class. */
export function draftJavaContractTest(subject: ContractTest): Promise<TestDraft> {
  const { home, title, file, names } = subject;
  return draftTest({
    home,
    title,
    packageName: file.outline.packageName ?? '',
    imports: names.flatMap((each) => importsFor(each, file)),
    body: (junit) => bodyOf(subject, junit),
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
