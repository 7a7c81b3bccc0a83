import { type TestDraft, type TestSubject, Unwritable } from '../../test-writer';
import { addPythonTest } from './add-test';
import { assertionsOf } from './assertions';
import { scriptOf } from './script';

/** Writes a witness as a test. */
export async function draftPythonTest(subject: TestSubject): Promise<TestDraft> {
  try {
    return await addPythonTest(subject, subject.moduleName, (framework) => {
      const script = scriptOf(subject);
      const assertions = assertionsOf(subject, script, framework);
      return {
        title: `${subject.function} keeps its behaviour`,
        body: [...script.setup, ...assertions],
        imports: [...script.imports].map((each) => `from ${subject.moduleName} import ${each}`),
      };
    });
  } catch (error) {
    if (!(error instanceof Unwritable)) throw error;
    return { outcome: 'declined', reason: `The witness cannot be written as a test: ${error.message}.` };
  }
}
