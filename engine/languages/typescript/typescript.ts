import type { Language } from '../language';
import { markedFolder } from '../project-folder';
import { typescriptContractChecks } from './contract-checks/typescript-contract-checks';
import { typescriptContracts } from './contracts/typescript-contracts';
import { typescriptRunning } from './running/typescript-running';
import { typescriptStructure } from './structure/typescript-structure';

export const typescript: Language = {
  name: 'TypeScript and JavaScript',
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  projectOf: (folder) => markedFolder(folder, ['package.json']) ?? folder,
  diagnose: async () => [],
  loadSyntax: () => Promise.reject(new Error('TypeScript and JavaScript has no outline yet.')),
  running: typescriptRunning,
  contracts: typescriptContracts,
  contractChecks: typescriptContractChecks,
  structure: typescriptStructure,
};
