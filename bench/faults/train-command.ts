import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { storeScorers } from '../../engine/learned/linear-scorer';
import { fitWeights } from './fit-weights';
import { type PreparedBug, prepareBug } from './prepare-bugs';
import { readBugs } from './read-bugs';

const shippedPath = join(import.meta.dirname, '..', '..', 'engine', 'learned', 'weights', 'faults.json');

export const trainFaultsCommand = new Command('train-faults')
  .description('Fit the fault ranker, the fusion of votes and the confidence, and write the weights that ship.')
  .option('--data <path>', 'a folder, or one JSON Lines file (plain or gzip)')
  .option('--out <file>', 'write the weights here instead')
  .action(async ({ data, out = shippedPath }: { data?: string; out?: string }) => {
    const bugs: PreparedBug[] = [];
    for await (const bug of readBugs(data)) if (bug.buggy.size > 0) bugs.push(prepareBug(bug));
    const projects = [...new Set(bugs.map(({ project }) => project))].sort();
    writeFileSync(out, `${JSON.stringify(storeScorers(fitWeights(bugs), projects), null, 2)}\n`);
    console.log(`Fitted to ${bugs.length} bugs of ${projects.length} projects, and wrote ${out}.`);
  });
