import { Command } from 'commander';

export const oraclesCommand = (): Command => new Command('oracles');
