import type { Structure } from '../../structure';

export const typescriptStructure: Structure | undefined = undefined;
