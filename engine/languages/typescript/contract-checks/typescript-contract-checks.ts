import type { ContractChecks } from '../../contract-checks';

export const typescriptContractChecks: ContractChecks = undefined;
