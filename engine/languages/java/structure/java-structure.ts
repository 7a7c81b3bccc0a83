import type { Structure } from '../../structure';

export const javaStructure: Structure | undefined = undefined;
