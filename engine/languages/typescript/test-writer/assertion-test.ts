import { type AssertionTest, conditionIn, type TestDraft, type TestSubject, witnessOf } from '../../test-writer';
import { Modules } from '../contract-checks/module-names';
import { addTypeScriptTest } from './add-test';
import { assertion, throwing } from './assertions';
import { inventedScene, mentioning } from './invented-scene';
import { bodyOf } from './scene';
import { testFileFor } from './test-file';
import { isTypeScript, testStyleOf } from './test-style';

export async function draftAssertionTest(subject: TestSubject, test: AssertionTest): Promise<TestDraft> {
  const { expectation, sentence, title } = test;
  const [file, modules] = [testFileFor(subject), await Modules.of(subject.workspace)];
  const typed = { ...testStyleOf(subject, file), isTyped: isTypeScript(file) };
  const scene = inventedScene(subject, witnessOf(test), typed, modules);
  const names = expectation.kind === 'raises' ? [expectation.exception] : expectation.names;
  mentioning(subject, modules, scene.imports)(names.join(' '));
  const act = scene.act ?? '';
  const { kept, condition } = conditionIn(test, (key) => scene.variableOf?.(key));
  return addTypeScriptTest(subject, (style) => {
    const isRead = expectation.kind === 'raises' && expectation.late && !/^(\[\.{3}|await )/.test(act);
    const acts =
      expectation.kind === 'raises'
        ? [throwing(style, isRead ? `[...${act}]` : act, expectation.exception)]
        : [...kept, `const result = ${act};`, assertion(style, condition)];
    const body = [`// ${sentence}`, ...bodyOf(scene, acts)];
    return { title, body, imports: scene.imports, isAsync: body.slice(1).some((line) => /\bawait\b/.test(line)) };
  });
}
