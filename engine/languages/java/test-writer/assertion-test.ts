import { type AssertionTest, conditionIn, type TestDraft, type TestSubject, witnessOf } from '../../test-writer';
import { javaContracts } from '../contracts/java-contracts';
import { importsOf, packageOf } from '../syntax/header';
import { draftTest } from './add-test';
import { inventedScene } from './invented-scene';
import { neededBy, throwing } from './scene';

export async function draftAssertionTest(subject: TestSubject, test: AssertionTest): Promise<TestDraft> {
  const { expectation, sentence, title, observation } = test;
  const text = subject.workspace.read(subject.path) ?? '';
  const packageName = packageOf(text);
  const { scene, imports } = inventedScene(witnessOf(test));
  const names = expectation.kind === 'raises' ? [expectation.exception] : expectation.names;
  const named = await Promise.all(names.map((name) => importsFor(name, subject.path, text)));
  const result = scene.setup.some((line) => line.includes(' result = ')) ? 'result_' : 'result';
  const taken = scene.isVoid ? '' : `${observation.details?.declared?.result} ${result} = `;
  const { kept, condition } = conditionIn(test, (key) => key || undefined, result);
  const acts = (junit: Parameters<typeof throwing>[2]) =>
    expectation.kind === 'raises'
      ? throwing(expectation.home ?? expectation.exception, scene.call, junit, false)
      : [...kept, `${taken}${scene.call};`, `assertTrue(${condition});`];
  const whole = expectation.kind === 'raises' ? scene : { ...scene, call: taken + scene.call };
  return draftTest({
    home: subject,
    title,
    packageName,
    imports: [...neededBy(whole, imports, packageName), ...named.flat()],
    // The compiler reads `\u` even in a comment.
    body: (junit) => [`// ${sentence.replaceAll('\\u', '\\\\u')}`, ...scene.setup, ...acts(junit)],
  });
}

/** What makes a name of the method's own file mean the same in another file of its package. */
async function importsFor(dotted: string, path: string, text: string): Promise<string[]> {
  const [name = ''] = dotted.split(/[.<]/);
  const imported = importsOf(text).filter((each) => each.endsWith(`.${name}`));
  const { packageName, types } = await javaContracts.outline(path, text);
  if (imported.length > 0 || !packageName) return imported;
  const nested = types.find((type) => type.name.endsWith(`.${name}`));
  if (nested) return [`${packageName}.${nested.name}`];
  const owner = types.find(({ members }) => members.some((each) => each.isStatic && each.name === name));
  return owner ? [`static ${packageName}.${owner.name}.${name}`] : [];
}
