import { foldersUpFrom } from '../../workspace/paths';
import type { Language } from '../language';
import { markedFolder } from '../project-folder';
import { buildMarkers, isGradleModule } from './build/find-build';
import { javaContractChecks } from './contract-checks/java-contract-checks';
import { javaContracts } from './contracts/java-contracts';
import { diagnoseJava } from './diagnose';
import { javaObserving } from './observing/java-observing';
import { javaRunning } from './running/java-running';
import { javaMerging } from './structure/java-merging';
import { javaStructure } from './structure/java-structure';
import { loadJavaSyntax } from './syntax/java-syntax';
import { javaTesting } from './testing/java-testing';

export const java: Language = {
  name: 'Java',
  extensions: ['.java'],
  editorIds: { java: '.java' },
  projectOf(folder) {
    const marked = markedFolder(folder, buildMarkers) ?? aboveSources(folder);
    return foldersUpFrom(folder, marked ?? folder).find(isGradleModule) ?? marked ?? folder;
  },
  diagnose: diagnoseJava,
  loadSyntax: loadJavaSyntax,
  testing: javaTesting,
  running: javaRunning,
  contracts: javaContracts,
  contractChecks: javaContractChecks,
  observing: javaObserving,
  structure: javaStructure,
  merging: javaMerging,
};

/** With no build and no repository, the usual layout still shows where a project starts. */
function aboveSources(folder: string): string | undefined {
  return /^(.+)[\\/]src[\\/](main|test)[\\/]java([\\/]|$)/.exec(folder)?.[1];
}
