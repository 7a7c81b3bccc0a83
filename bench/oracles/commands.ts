import type { Command } from 'commander';
import { oraclesCommand } from './oracles-command';
import { trainOraclesCommand } from './train-command';

export const oracleCommands: Command[] = [oraclesCommand, trainOraclesCommand];
