import type { Structure } from '../../structure';

export const pythonStructure: Structure | undefined = undefined;
