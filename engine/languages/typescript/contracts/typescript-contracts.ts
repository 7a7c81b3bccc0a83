import type { Contracts } from '../../contracts';

export const typescriptContracts: Contracts | undefined = undefined;
