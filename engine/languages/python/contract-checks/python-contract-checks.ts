import type { ContractChecks } from '../../contract-checks';

export const pythonContractChecks: ContractChecks = undefined;
