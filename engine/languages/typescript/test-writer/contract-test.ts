import { basename } from 'node:path';
import type { Import } from '../../call-inputs';
import { scriptOf } from '../../call-scripts';
import type { ContractTest } from '../../contract-checks';
import type { TestDraft } from '../../test-writer';
import { Modules } from '../contract-checks/module-names';
import { addTypeScriptTest } from './add-test';
import type { TestImport } from './imports';
import { javascriptSpelling, typescriptSpelling } from './spelling';
import { isTypeScript, type TestStyle, testFileFor } from './test-style';

export const assertion = ({ hasExpect }: TestStyle, condition: string): string =>
  hasExpect ? `expect(${condition}).toBe(true);` : `assert.ok(${condition});`;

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
        ? [throwing(style, expectation.late ? `[...${call}]` : call, exception?.source)]
        : expectation.kind === 'accepts'
          ? [assertion(style, expectation.condition), `${call};`]
          : [`const ${script.bindings.result} = ${call};`, assertion(style, expectation.condition)];
    const body = [`// ${sentence}`, ...script.setup, ...acts];
    return { title, body, imports: imports.filter((each) => each !== undefined), isAsync: callee.awaits };
  });
}

function throwing({ hasExpect }: TestStyle, call: string, exception = 'Error'): string {
  const isAsync = call.startsWith('await ');
  const action = isAsync ? `async () => ${call.slice('await '.length)}` : `() => ${call}`;
  if (!hasExpect) return `${isAsync ? 'await assert.rejects' : 'assert.throws'}(${action}, ${exception});`;
  return isAsync
    ? `await expect(${action}).rejects.toThrow(${exception});`
    : `expect(${action}).toThrow(${exception});`;
}

/** How a test gets at what a module knows by this name. Undefined if it cannot. */
function importFor({ from, name }: Import, modules: Modules): TestImport | undefined {
  const { exports, imports } = modules.namesOf(from);
  const imported = imports.get(name);
  const source = imported ? (modules.resolve(imported.module, from) ?? imported.module) : from;
  const exported = imported ? imported.name.replace('*', 'default') : exports.get(name);
  if (!exported) return undefined;
  return { from: source, name, isDefault: exported === 'default', ...(exported !== name && { exported }) };
}
