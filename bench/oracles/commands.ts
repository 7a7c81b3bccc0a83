import type { Command } from 'commander';
import { trainOraclesCommand } from './train-command';

export const oracleCommands: Command[] = [trainOraclesCommand];
