import type { Language } from '../language';
import { markedFolder } from '../project-folder';
import { javaContractChecks } from './contract-checks/java-contract-checks';
import { javaContracts } from './contracts/java-contracts';
import { javaStructure } from './structure/java-structure';

export const java: Language = {
  name: 'Java',
  extensions: ['.java'],
  editorIds: { java: '.java' },
  projectOf: (folder) => markedFolder(folder, ['pom.xml', 'build.gradle', 'build.gradle.kts']) ?? folder,
  diagnose: async () => [],
  loadSyntax: () => Promise.reject(new Error('Java has no outline yet.')),
  contracts: javaContracts,
  contractChecks: javaContractChecks,
  structure: javaStructure,
};
