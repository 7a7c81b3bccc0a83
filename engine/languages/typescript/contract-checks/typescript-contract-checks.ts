import type { ContractChecks } from '../../contract-checks';
import { scriptNotation } from '../contracts/typescript-notation';
import { isTypeScript } from '../test-writer/test-style';
import { assertInScript, scriptCallsIn } from './calls-in-tests';

export const typescriptContractChecks: ContractChecks = {
  runsAs: scriptNotation(false),
  excludesInputs: isTypeScript,
  callsIn: scriptCallsIn,
  assertAfter: assertInScript,
};
