import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { reproduceStudy } from './reproduce-study';

const command = new Command('clone-audit')
  .description("The part of `clones` that checks the audit and people's labels against a study's own results.")
  .requiredOption('--data <folder>', 'with predictions.csv, and any of README.md, pairs.jsonl and raw-labels')
  .action(async ({ data }: { data: string }) => {
    if (!existsSync(join(data, 'predictions.csv'))) throw new Error(`${data} holds no predictions.csv.`);
    await reproduceStudy(resolve(data));
  });

export const cloneAuditCommands: Command[] = [command];
