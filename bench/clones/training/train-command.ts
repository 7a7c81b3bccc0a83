import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { storeScorers } from '../../../engine/learned/linear-scorer';
import { shippedPath } from '../../../engine/workspace/paths';
import { fitWeights } from './fit-weights';
import { pairsForCut, printAudit, readHalves } from './left-out';
import { leftOutProjects, type Project, taughtProjects } from './libraries';
import { groupBy, type MinedPair, minePairs } from './mine-pairs';
import { solutionHalves } from './solutions';
import { type Specimen, specimensOf } from './specimens';

/** In each language. */
const mostOfEachOrigin = 1500;

export const trainClonesCommand = new Command('train-clones')
  .description('Fit the built-in clone detector and the labeller of statements to libraries and written solutions.')
  .option('--out <file>', 'write the weights here, and not where they ship')
  .action(async ({ out = shippedPath('engine', 'learned', 'weights', 'clones.json') }: { out?: string }) => {
    const taught = await pairsOf(taughtProjects);
    const leftOut = await pairsOf(leftOutProjects);
    const halves = await readHalves(leftOut);
    const solutions = solutionHalves();
    const weights = await fitWeights(taught, solutions.choosing, pairsForCut(leftOut, halves));
    const fittedOn = taughtProjects.flatMap(({ releases }) => releases.map(({ release }) => release)).sort();
    writeFileSync(out, `${JSON.stringify(storeScorers(weights, fittedOn), null, 2)}\n`);
    console.log(`Fitted to ${taught.length} pairs of ${taughtProjects.length} projects, and wrote ${out}.\n`);
    await printAudit('Left out, but for the cut', halves.choosing, weights);
    await printAudit('Left out', halves.measuring, weights);
    await printAudit('Solutions, left out', solutions.measuring, weights);
  });

async function pairsOf(projects: readonly Project[]): Promise<MinedPair[]> {
  const specimens: Specimen[][] = [];
  for (const project of projects) specimens.push(await specimensOf(project));
  return groupBy(specimens.flat(), ({ language }) => language).flatMap((some) => minePairs(some, mostOfEachOrigin));
}
