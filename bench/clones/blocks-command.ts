import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import * as z from 'zod';
import { Random } from '../../engine/experiments/inputs/random';
import { findClones } from '../../engine/features/clones/find-clones';
import type { Location } from '../../engine/reports/common';
import { writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { type Planted, plantBlocks, plantings } from './plant-blocks';
import { copyCorpus, installJscpd, run } from './scan-corpus';

interface Options {
  corpus?: string;
  jscpd?: string;
  answers?: string;
  count: number;
  seed: number;
}

/** The share of a block's lines, on each side, that must be reported. */
const leastCovered = 0.7;
/** The second lets it match renamed code, and step over an edit. */
const peerModes = [[], ['--ignore-identifiers', '--max-gap-lines', '2']];

export const cloneBlocksCommand = new Command('clone-blocks')
  .description('Copy blocks into other real functions, rename or edit them, and count those found, beside jscpd.')
  .option('--corpus <folder>', 'the code (default: the standard library of python3, without its test package)')
  .option('--jscpd <program>', 'the jscpd to compare with (default: installed into .cache)')
  .option('--count <number>', 'how many blocks to copy', Number, 150)
  .option('--seed <number>', 'picks the blocks and the edits', Number, 1)
  .option('--answers <file>', 'write each block, and whether it was found')
  .action(async (options: Options) => {
    const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'inquest-bench-')));
    try {
      process.env.INQUEST_CACHE_DIR = join(scratch, 'cache');
      const { whole } = await copyCorpus(options.corpus, scratch);
      const planted = await plantBlocks(whole, options.count, new Random(options.seed));
      const { groups } = await findClones({ cwd: whole.folder });
      const found = [groups.map(({ members }) => members.map(({ location }) => location))];
      const jscpd = options.jscpd ?? (await installJscpd());
      for (const mode of peerModes) found.push(await askPeer(jscpd, mode, whole.folder, join(scratch, 'report')));
      printTable(
        ['Blocks', 'Copied', 'Inquest', ...peerModes.map((mode) => ['jscpd', ...mode].join(' '))],
        [...plantings, 'all'].map((title) => {
          const meant = planted.filter(({ how }) => title === 'all' || how === title);
          return [
            title,
            String(meant.length),
            ...found.map((all) => String(meant.filter((each) => isFound(each, all)).length)),
          ];
        }),
      );
      if (options.answers)
        writeJsonLines(
          options.answers,
          planted.map((each) => ({ ...each, found: isFound(each, found[0] ?? []) })),
        );
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  });

/** A block may be reported in pieces, as long as each piece joins the two places. */
function isFound({ donor, copy }: Planted, groups: Location[][]): boolean {
  const holds =
    ({ file }: Location, line: number) =>
    (each: Location) =>
      each.file === file && each.startLine <= line && line <= each.endLine;
  const linesOf = ({ startLine, endLine }: Location) =>
    Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at);
  const joining = groups
    .filter((members) => [donor, copy].every((side) => linesOf(side).some((line) => members.some(holds(side, line)))))
    .flat();
  return [donor, copy].every(
    (side) =>
      linesOf(side).filter((line) => joining.some(holds(side, line))).length >= leastCovered * linesOf(side).length,
  );
}

const sideSchema = z.object({ name: z.string(), start: z.int(), end: z.int() });
const peerSchema = z.object({ duplicates: z.array(z.object({ firstFile: sideSchema, secondFile: sideSchema })) });

async function askPeer(jscpd: string, mode: string[], folder: string, output: string): Promise<Location[][]> {
  const unlimited = ['--max-size', '1mb', '--max-lines', '100000'];
  await run(jscpd, [...mode, ...unlimited, '--silent', '--reporters', 'json', '--output', output, '.'], folder);
  const { duplicates } = peerSchema.parse(JSON.parse(readFileSync(join(output, 'jscpd-report.json'), 'utf8')));
  return duplicates.map(({ firstFile, secondFile }) =>
    [firstFile, secondFile].map(({ name, start, end }) => ({ file: name, startLine: start, endLine: end })),
  );
}
