import type { Command } from 'commander';

export const oracleCheckCommands: Command[] = [];
