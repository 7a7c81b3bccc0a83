import type { ContractChecks } from '../../contract-checks';
import { assertInJava, javaCallsIn } from './calls-in-tests';

export const javaContractChecks: ContractChecks = {
  excludesInputs: () => false,
  callsIn: javaCallsIn,
  assertAfter: assertInJava,
};
