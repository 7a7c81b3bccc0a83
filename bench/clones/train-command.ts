import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { storeScorers } from '../../engine/learned/linear-scorer';
import { shippedPath } from '../../engine/workspace/paths';
import { fitWeights } from './fit-weights';
import { readPairs } from './read-pairs';
import { preparePair } from './training-examples';

export const trainClonesCommand = new Command('train-clones')
  .description('Fit the built-in clone detector and the labeller of statements, and write the weights that ship.')
  .option('--data <path>', 'a folder, or one JSON Lines file (plain or gzip), of labelled pairs')
  .option('--out <file>', 'write the weights here instead')
  .action(
    async ({
      data,
      out = shippedPath('engine', 'learned', 'weights', 'clones.json'),
    }: {
      data?: string;
      out?: string;
    }) => {
      const pairs = (await readPairs(data)).filter(({ clone }) => clone !== undefined);
      const weights = fitWeights(await Promise.all(pairs.map(preparePair)));
      const fittedOn = pairs.map(({ id }) => id).sort();
      writeFileSync(out, `${JSON.stringify(storeScorers(weights, fittedOn), null, 2)}\n`);
      console.log(`Fitted to ${pairs.length} pairs, and wrote ${out}.`);
    },
  );
