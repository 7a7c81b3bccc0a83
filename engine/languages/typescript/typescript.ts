import { basename, dirname, extname } from 'node:path';
import { readFlow } from '../flow/read-flow';
import type { Language } from '../language';
import { markedFolder } from '../project-folder';
import { typescriptContractChecks } from './contract-checks/typescript-contract-checks';
import { typescriptContracts } from './contracts/typescript-contracts';
import { definitionsOf } from './definitions';
import { diagnoseTypeScript } from './diagnose';
import { reportingAt } from './evaluating';
import { typescriptFlow } from './flow-rules';
import { typescriptLinking } from './linking';
import { mutationsOf } from './mutations';
import { typescriptObserving } from './observing/typescript-observing';
import { constantCallsOf, functionsOf, literalsOf, statementAt } from './outline';
import { loadReader } from './parse';
import { typescriptRunning } from './running/typescript-running';
import { typescriptMerging } from './structure/typescript-merging';
import { typescriptStructure } from './structure/typescript-structure';
import { typescriptTesting } from './testing/typescript-testing';
import { typescriptTopLevel } from './top-level';
import { wiringOf } from './wiring';

export const typescript: Language = {
  name: 'TypeScript and JavaScript',
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  editorIds: { typescript: '.ts', typescriptreact: '.tsx', javascript: '.js', javascriptreact: '.jsx' },
  projectOf: (folder) => markedFolder(folder, ['package.json']) ?? folder,
  diagnose: diagnoseTypeScript,
  testing: typescriptTesting,
  async loadSyntax() {
    const read = await loadReader();
    return {
      moduleName,
      functions: (text) => read(text, functionsOf),
      definitions: (text) => read(text, (root) => definitionsOf(root)),
      linking: typescriptLinking(read),
      topLevel: typescriptTopLevel(read),
      statementAt: (text, line) => read(text, (root) => statementAt(root, line)),
      reportingAt: (text, line, expression) => reportingAt(read, text, line, expression),
      mutations: (text, span) => read(text, (root, grammar) => mutationsOf(grammar, root, span)),
      flow: (text) => read(text, (root) => readFlow(root, typescriptFlow)),
      literals: (text) => read(text, literalsOf),
      constantCalls: (text) => read(text, constantCallsOf),
      wiring: (text) => read(text, wiringOf),
    };
  },
  running: typescriptRunning,
  contracts: typescriptContracts,
  contractChecks: typescriptContractChecks,
  observing: typescriptObserving,
  structure: typescriptStructure,
  merging: typescriptMerging,
};

/** A folder's index file is imported by the folder's name. */
function moduleName(path: string): string {
  const stem = basename(path, extname(path));
  return stem === 'index' ? basename(dirname(path)) : stem;
}
