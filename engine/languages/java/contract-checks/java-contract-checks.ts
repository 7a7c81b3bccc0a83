import type { ContractChecks } from '../../contract-checks';
import { findToolchain } from '../jvm/toolchain';
import { assertInJava, javaCallsIn } from './calls-in-tests';
import { draftJavaContractTest } from './contract-test';
import { JavaCaller } from './java-caller';
import { javaSpelling } from './spelling';

export const javaContractChecks: ContractChecks = {
  calling: { kind: 'own', open: async (workspace, signal) => new JavaCaller(findToolchain(workspace, signal)) },
  spelling: javaSpelling,
  draftTest: draftJavaContractTest,
  callsIn: javaCallsIn,
  assertAfter: assertInJava,
};
