import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { loadGrammar } from '../../syntax/grammar';
import { foldersUpFrom } from '../../workspace/paths';
import { readFlow } from '../flow/read-flow';
import type { Language } from '../language';
import { markedFolder } from '../project-folder';
import { pythonContractChecks } from './contract-checks/python-contract-checks';
import { pythonContracts } from './contracts/python-contracts';
import { definitionsOf } from './definitions';
import { diagnosePython } from './diagnose';
import { reportingAt } from './evaluating';
import { pythonFlow } from './flow-rules';
import { pythonLinking } from './linking';
import { mutationsOf } from './mutations';
import { pythonObserving } from './observing/python-observing';
import { constantCallsOf, functionsOf, literalsOf, statementAt } from './outline';
import { pythonRunning } from './running/python-running';
import { pythonMerging } from './structure/python-merging';
import { pythonStructure } from './structure/python-structure';
import { holdsTests, testFileName } from './test-files';
import { createPythonRunner } from './test-runner';
import { pythonTopLevel } from './top-level';

const projectMarkers = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'pytest.ini',
  '.pytest.ini',
  'pytest.toml',
  '.pytest.toml',
  'tox.ini',
  'manage.py',
];
const testFolderName = /^(tests?|unit_?tests)$/i;
const isPackage = (folder: string) => existsSync(join(folder, '__init__.py'));

export const python: Language = {
  name: 'Python',
  extensions: ['.py'],
  editorIds: { python: '.py' },
  projectOf,
  diagnose: diagnosePython,
  running: pythonRunning,
  contracts: pythonContracts,
  contractChecks: pythonContractChecks,
  observing: pythonObserving,
  structure: pythonStructure,
  merging: pythonMerging,
  async loadSyntax() {
    const grammar = await loadGrammar('python');
    return {
      moduleName,
      functions: (text) => grammar.read(text, functionsOf),
      definitions: (text) => grammar.read(text, (root) => definitionsOf(root)),
      linking: pythonLinking(grammar),
      topLevel: pythonTopLevel(grammar),
      statementAt: (text, line) => grammar.read(text, (root) => statementAt(root, line)),
      reportingAt: (text, line, expression) => reportingAt(grammar, text, line, expression),
      mutations: (text, span) => grammar.read(text, (root) => mutationsOf(grammar, root, span)),
      flow: (text) => grammar.read(text, (root) => readFlow(root, pythonFlow)),
      literals: (text) => grammar.read(text, literalsOf),
      constantCalls: (text) => grammar.read(text, constantCallsOf),
    };
  },
  testing: {
    holdsTests,
    holdsExamples: (text) => /^\s*>>> /m.test(text),
    supportsTests: (path) =>
      testFileName.test(basename(path)) ||
      basename(path) === 'conftest.py' ||
      path.split('/').some((folder) => testFolderName.test(folder)),
    detectsTests: (code) => /\b(pytest|unittest|PYTEST_\w+|_getframe|inspect\.(stack|currentframe))\b/.test(code),
    canOverlay: (path) => !/\.(pyx|pxd|c|cc|cpp|h|rs)$/.test(path),
    runsInParallel: (configuration, { settings }) =>
      /(^|[\s"'])(-n|--numprocesses|--parallel)["', =]*(auto|logical|[2-9]|[1-9]\d)/.test(
        `${configuration} ${settings.python.testArgs?.join(' ')}`,
      ),
    recordsBoundaries: true,
    runsInCopies: process.platform === 'linux',
    createRunner: createPythonRunner,
  },
};

function projectOf(folder: string): string {
  const marked = markedFolder(folder, projectMarkers);
  if (marked) return marked;
  const tests = foldersUpFrom(folder)
    .slice(0, 3)
    .find((each) => testFolderName.test(basename(each)));
  const start = tests ? dirname(tests) : folder;
  return foldersUpFrom(start).find((each) => !isPackage(each)) ?? start;
}

function moduleName(path: string): string {
  const folders = foldersUpFrom(dirname(path));
  const packages = folders
    .slice(
      0,
      folders.findIndex((folder) => !isPackage(folder)),
    )
    .map((folder) => basename(folder));
  return [...packages.reverse(), basename(path, '.py')].join('.').replace(/\.__init__$/, '');
}
