import type { Running } from '../../running';

export const typescriptRunning: Running | undefined = undefined;
