import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { Random } from '../../engine/experiments/inputs/random';
import { oracleWeightsPath } from '../../engine/features/oracles/scorers/built-in/built-in-scorer';
import { storeOracleNetwork } from '../../engine/features/oracles/scorers/built-in/network';
import { Judge } from './meaning';
import { align } from './training/align';
import { Course, fitReader, prepare } from './training/fit-reader';
import { generateLesson } from './training/generate';
import { minePairs } from './training/mine';
import { taughtLibraries } from './training/mined-libraries';
import { plainProse, proseLibraries } from './training/plain-prose';
import { Templates } from './training/templates';

/** A real sentence counts for so many generated ones. */
const weightOfReal = 5;
const epochsBeforeAligning = 1;

export const trainOraclesCommand = new Command('train-oracles')
  .description('train the built-in scorer of suggested assertions')
  .option('--sentences <count>', 'how many to generate', Number, 55_000)
  .option('--no-mined', 'leave out the real sentences that are paired with guards')
  .action(async ({ sentences, mined }: { sentences: number; mined: boolean }) => {
    const [templates, random] = [new Templates(), new Random(0)];
    const course = new Course(templates.words);
    for (const lesson of await plainProse()) course.add(lesson);
    for (let made = 0; made < sentences; made++) {
      const lesson = generateLesson(templates, random);
      if (lesson) course.add(lesson);
    }
    if (mined) await addRealSentences(course);
    const { network, examples } = prepare(course);
    console.error(`${examples.length} decisions, ${network.rows.size} features`);
    fitReader(network, examples);
    const releases = new Set([...proseLibraries, ...(mined ? taughtLibraries : [])].map(({ release }) => release));
    writeFileSync(oracleWeightsPath(), `${JSON.stringify(storeOracleNetwork(network, [...releases]))}\n`);
  });

/** The code says what a sentence means, and a first network which word stands for which part of that. */
async function addRealSentences(course: Course): Promise<void> {
  const [{ network, examples }, judge] = [prepare(course), await Judge.open()];
  fitReader(network, examples, epochsBeforeAligning);
  for (const library of taughtLibraries) {
    const pairs = await minePairs(library);
    const lessons = pairs.flatMap((pair) => align(pair, network, judge) ?? []);
    console.error(`${library.release}: ${lessons.length} of ${pairs.length} sentences aligned with their guards`);
    for (const lesson of lessons) {
      // A word that was passed over must be known, or the network would learn to pass over any unknown one.
      for (const { from, move } of lesson.steps)
        if (move === 'next') course.words.add(lesson.reader.phrases[from.at]?.plain ?? '$');
      for (let copy = 0; copy < weightOfReal; copy++) course.add(lesson);
    }
  }
}
