import type { Contracts } from '../../contracts';

export const javaContracts: Contracts | undefined = undefined;
