import { type AssertionTest, conditionIn, type TestDraft, type TestSubject, witnessOf } from '../../test-writer';
import { addPythonTest } from './add-test';
import { inventedScene } from './invented-scene';
import { Literals } from './scene';
import { assertion, inFolder, publicHomeOf, raising, within } from './style';

export function draftAssertionTest(subject: TestSubject, test: AssertionTest): Promise<TestDraft> {
  const { expectation, sentence, title } = test;
  const scene = inventedScene(subject, witnessOf(test));
  const literals = new Literals(subject);
  const names = expectation.kind === 'raises' ? [expectation.exception] : expectation.names;
  for (const name of names) literals.imported(name);
  // The docs may name an exception that the module itself does not.
  if (expectation.kind === 'raises' && literals.imports.length === 0 && expectation.home)
    literals.imports.push(`from ${publicHomeOf(expectation.home)} import ${expectation.exception}`);
  const act = scene.act ?? '';
  const { kept, condition } = conditionIn(test, (key) => scene.variableOf?.(key));
  return addPythonTest(subject, subject.moduleName, (framework) => {
    const isRead = expectation.kind === 'raises' && expectation.late && !/^(list|enter|asyncio\.run)\(/.test(act);
    const acts =
      expectation.kind === 'raises'
        ? within([...scene.patches, raising(framework, expectation.exception)], [isRead ? `list(${act})` : act])
        : [...kept, ...within(scene.patches, [`result = ${act}`]), assertion(framework, condition)];
    const folder = scene.needsFolder ? inFolder[framework] : [];
    return {
      title: title.replace(/(?<=[a-z])(?=[A-Z])/g, ' '),
      body: [`"""${sentence.replace(/["\\]/g, '\\$&')}"""`, ...folder, ...scene.setup, ...acts],
      imports: [...scene.imports, ...literals.imports],
    };
  });
}
