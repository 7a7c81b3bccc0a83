import type { Command } from 'commander';

export const cloneCommands: Command[] = [];
