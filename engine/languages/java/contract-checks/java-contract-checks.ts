import type { ContractChecks } from '../../contract-checks';

export const javaContractChecks: ContractChecks = undefined;
