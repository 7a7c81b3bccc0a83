import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { oracleWeightsPath } from '../../engine/features/oracles/scorers/built-in/built-in-scorer';
import { storeOracleNetwork } from '../../engine/features/oracles/scorers/built-in/network';
import { fitReader, prepare } from './training/fit-reader';
import { plainProse, proseLibraries } from './training/plain-prose';

export const trainOraclesCommand = new Command('train-oracles')
  .description('train the built-in scorer of suggested assertions')
  .option('--sentences <count>', 'how many to generate', Number, 45_000)
  .action(async ({ sentences }: { sentences: number }) => {
    const { network, examples } = prepare(sentences, await plainProse());
    console.error(`${examples.length} decisions, ${network.rows.size} features`);
    fitReader(network, examples);
    writeFileSync(
      oracleWeightsPath(),
      `${JSON.stringify(
        storeOracleNetwork(
          network,
          proseLibraries.map(({ release }) => release),
        ),
      )}\n`,
    );
  });
