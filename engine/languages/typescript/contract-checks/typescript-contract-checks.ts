import { shippedPath } from '../../../workspace/paths';
import type { CheckedFile, ContractChecks } from '../../contract-checks';
import type { ProgramSource } from '../../running';
import { scriptNotation } from '../contracts/typescript-notation';
import { draftScriptContractTest } from '../test-writer/contract-test';
import { javascriptSpelling } from '../test-writer/spelling';
import { assertInScript, scriptCallsIn } from './calls-in-tests';
import { ScriptDescriber } from './describer';
import { Modules } from './module-names';

export const typescriptContractChecks: ContractChecks = {
  calling: {
    kind: 'hosted',
    program,
    describer: async (file, runner) => new ScriptDescriber(file, await Modules.of(file.workspace), runner),
    runsAs: scriptNotation(false),
  },
  spelling: javascriptSpelling,
  draftTest: draftScriptContractTest,
  callsIn: scriptCallsIn,
  assertAfter: assertInScript,
};

/**
 * The module with one more line, which is all that is selected. It hands the driver the module's names, exported or
 * not, and the engine runs only the statements that those need.
 */
async function program({ workspace, path }: CheckedFile): Promise<ProgramSource> {
  const { values, imports, exports } = (await Modules.of(workspace)).namesOf(path);
  const bound = [...values, ...[...imports].flatMap(([name, { isType }]) => (isType ? [] : [name]))];
  const assigned = [...exports].filter(([name]) => /^[\w$]+$/.test(name) && !values.has(name) && !imports.has(name));
  const getters = [
    ...assigned.map(([name, exported]) => `${name}: () => ${commonExport(exported)}`),
    ...bound.map((name) => `${name}: () => ${name}`),
  ];
  const driver = JSON.stringify(shippedPath('probes', 'node', 'contracts', 'driver.ts'));
  const given = ['$iq', JSON.stringify(path), `{ ${getters.join(', ')} }`];
  const line = `await require(${driver}).serve(${given.join(', ')});`;
  const text = `${workspace.read(path) ?? ''}\n;\n${line}`;
  const startLine = text.split('\n').length;
  return { path, text, selection: { startLine, endLine: startLine, startColumn: 1, endColumn: line.length + 1 } };
}

/** Reading `exports` and reading `module` each run the statements that assign to that name. */
const commonExport = (name: string) =>
  name === 'default' ? 'module.exports' : `exports.${name} ?? module.exports.${name}`;
