import type { Command } from 'commander';
import { checkCommand } from './check';
import { clonesCommand } from './clones';
import { doctorCommand } from './doctor';
import { explainCommand } from './explain';
import { mcpCommand } from './mcp';
import { oraclesCommand } from './oracles';
import { runCommand } from './run';

export const allCommands = (): Command[] => [
  explainCommand(),
  runCommand(),
  checkCommand(),
  oraclesCommand(),
  clonesCommand(),
  doctorCommand(),
  mcpCommand(),
];
