import { basename } from 'node:path';
import { scriptOf } from '../../call-scripts';
import type { ContractTest } from '../../contract-checks';
import type { TestDraft } from '../../test-writer';
import { Modules } from '../contract-checks/module-names';
import { addTypeScriptTest } from './add-test';
import { assertion, throwing } from './assertions';
import { importFor } from './imports';
import { javascriptSpelling, typescriptSpelling } from './spelling';
import { isTypeScript, testFileFor } from './test-style';

export async function draftScriptContractTest(subject: ContractTest): Promise<TestDraft> {
  const { file, home, callee, expectation, sentence, title, target } = subject;
  const modules = await Modules.of(file.workspace);
  const script = scriptOf(
    isTypeScript(testFileFor(home)) ? typescriptSpelling : javascriptSpelling,
    callee,
    subject.call,
  );
  const exception = expectation.kind === 'raises' ? callee.exceptions[expectation.exception] : undefined;
  const { values, imports: imported } = modules.namesOf(file.path);
  const named = subject.names
    .map((name) => name.split('.')[0] ?? name)
    .filter((name) => values.has(name) || imported.has(name));
  const needed = [
    ...script.imports,
    ...(exception?.imports ?? []),
    ...named.map((name) => ({ from: file.path, name })),
  ];
  const imports = needed.map((each) => importFor(each, modules));
  const hidden = needed.find((_, at) => !imports[at]);
  if (hidden) return { outcome: 'declined', reason: `${basename(hidden.from)} does not export ${hidden.name}.` };
  if (target.owner && target.visibility !== 'public')
    return { outcome: 'declined', reason: `${target.name} is not public.` };

  const call = `${callee.awaits ? 'await ' : ''}${script.call}`;
  return addTypeScriptTest(home, (style) => {
    const acts =
      expectation.kind === 'raises'
        ? [throwing(style, expectation.late ? `[...${call}]` : call, exception?.source ?? 'Error')]
        : expectation.kind === 'accepts'
          ? [assertion(style, expectation.condition), `${call};`]
          : [`const ${script.bindings.result} = ${call};`, assertion(style, expectation.condition)];
    const body = [`// ${sentence}`, ...script.setup, ...acts];
    return { title, body, imports: imports.filter((each) => each !== undefined), isAsync: callee.awaits };
  });
}
