import type { Import } from '../../call-inputs';
import { scriptOf } from '../../call-scripts';
import type { CheckedFile, ContractTest } from '../../contract-checks';
import type { TestDraft } from '../../test-writer';
import { addPythonTest } from './add-test';
import { pythonSpelling } from './spelling';
import { assertion, raising, within } from './style';

export function draftPythonContractTest(subject: ContractTest): Promise<TestDraft> {
  const { file, home, callee, expectation, sentence } = subject;
  const script = scriptOf(pythonSpelling, callee, subject.call);
  const call = callee.awaits ? `asyncio.run(${script.call})` : script.call;
  const exception = expectation.kind === 'raises' ? callee.exceptions[expectation.exception] : undefined;
  const imports = [...script.imports, ...(exception?.imports ?? [])].map(importLine);
  return addPythonTest(home, file.moduleName, (framework) => {
    const acts =
      expectation.kind === 'raises'
        ? within([raising(framework, exception?.source ?? 'Exception')], [expectation.late ? `list(${call})` : call])
        : expectation.kind === 'accepts'
          ? [assertion(framework, expectation.condition), call]
          : [`${script.bindings.result} = ${call}`, assertion(framework, expectation.condition)];
    return {
      title: subject.title.replace(/(?<=[a-z])(?=[A-Z])/g, ' '),
      body: [`"""${sentence.replace(/["\\]/g, '\\$&')}"""`, ...script.setup, ...acts],
      imports: [...imports, ...subject.names.flatMap((name) => importFor(name.split('.')[0] ?? name, file))],
    };
  });
}

const importLine = ({ from, name }: Import) => `from ${from} import ${name}`;

/** Nothing for a built-in name. */
function importFor(name: string, { workspace, path, moduleName }: CheckedFile): string[] {
  const text = workspace.read(path) ?? '';
  if (new RegExp(`^import ${name}\\b(?! as)`, 'm').test(text)) return [`import ${name}`];
  const isBound = new RegExp(
    `^((class|def) ${name}\\b|${name}\\b[^=\\n]*=|(from|import) .*\\b${name}\\b|\\s+${name},?$)`,
    'm',
  );
  return isBound.test(text) ? [importLine({ from: moduleName, name })] : [];
}
