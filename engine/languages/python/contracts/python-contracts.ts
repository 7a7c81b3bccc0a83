import type { Contracts } from '../../contracts';

export const pythonContracts: Contracts | undefined = undefined;
