import { dirname, join } from 'node:path';
import type { ContractChecks } from '../../contract-checks';
import { draftPythonContractTest } from '../test-writer/contract-test';
import { pythonSpelling } from '../test-writer/spelling';
import { assertInPython, dottedName, pythonCallsIn } from './calls-in-tests';

export const pythonContractChecks: ContractChecks = {
  calling: {
    kind: 'hosted',
    async program({ path, moduleName }) {
      const isImportable = dottedName.test(moduleName);
      // The probe loads what a program imports once, before all its runs, even from a function that is never called.
      const text = [
        'def needed():',
        '    import dis, inspect, numbers, typing, unittest.mock',
        ...(isImportable ? [`    import ${moduleName}`] : []),
        'from inquest_probe.contracts.driver import serve',
        `serve(${JSON.stringify(moduleName)}, ${JSON.stringify(path)}, __inquest__.job, __inquest__.answer)`,
      ].join('\n');
      return { path: join(dirname(path), 'inquest_driver.py'), text };
    },
  },
  spelling: pythonSpelling,
  draftTest: draftPythonContractTest,
  callsIn: pythonCallsIn,
  assertAfter: assertInPython,
};
