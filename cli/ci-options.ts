import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Shard } from '../engine/workspace/shard';
import { exitStatus } from './exit-status';
import { plain } from './print/text';
import { type Findings, sarifLog } from './sarif/sarif-log';

export interface CiOptions {
  sarif?: string;
  shard?: Shard;
}

export const withCiOptions = (command: Command): Command =>
  command
    .option('--sarif <file>', 'also write the findings to this file, as SARIF 2.1.0')
    .option('--shard <I/N>', 'do the Ith of N parts of the work, counted from 1', parseShard);

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Give a part and the number of parts, as in 2/4.');
  return { index, count };
}

/** Call it last: a file that cannot be written sets the exit status. */
export function writeSarif(commandName: string, { sarif, shard }: CiOptions, findings: Findings): void {
  if (sarif === undefined) return;
  const log = sarifLog(findings, process.cwd(), shard ? `${commandName}-${shard.index}` : commandName);
  try {
    mkdirSync(dirname(sarif), { recursive: true });
    writeFileSync(sarif, `${JSON.stringify(log, undefined, 2)}\n`);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    console.error(plain(`${sarif} could not be written (${cause}). Give --sarif another path.`));
    process.exitCode = exitStatus.couldNotDoIt;
  }
}
