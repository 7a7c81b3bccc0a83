import type { ContractChecks } from '../../contract-checks';
import { assertInPython, pythonCallsIn } from './calls-in-tests';

export const pythonContractChecks: ContractChecks = {
  excludesInputs: () => true,
  callsIn: pythonCallsIn,
  assertAfter: assertInPython,
};
