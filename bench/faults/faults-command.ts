import { Command } from 'commander';
import { shippedWeightFile, shippedWeights } from '../../engine/features/faults/ranking/fault-weights';
import { rankCandidates } from '../../engine/features/faults/ranking/rank-candidates';
import { writeJsonLines } from '../common/json-lines';
import { median } from '../common/statistics';
import { type PreparedBug, prepareBug } from './prepare-bugs';
import { printResults } from './print-results';
import { type Bug, readBugs } from './read-bugs';
import { crossValidate, scoreBugs } from './score-bugs';

export const faultsCommand = new Command('faults')
  .description('Measure the ranking of faulty functions on recorded bugs.')
  .option('--data <path>', 'a folder, or one JSON Lines file (plain or gzip)')
  .option('--answers <file>', 'write the ranking of each bug, by the shipped weights and no model')
  .action(async ({ data, answers }: { data?: string; answers?: string }) => {
    const bugs: Bug[] = [];
    for await (const bug of readBugs(data)) bugs.push(bug);
    const rankings = rankAll(bugs);
    if (answers) {
      writeJsonLines(answers, rankings);
      console.log(`Wrote the shipped weights' rankings to ${answers}.`);
    }
    measure(bugs.filter(({ buggy }) => buggy.size > 0).map(prepareBug));
  });

function rankAll(bugs: readonly Bug[]): { id: string; ranking: string[] }[] {
  const times: number[] = [];
  const rankings = bugs.map(({ id, caseFile }) => {
    const start = performance.now();
    const ranking = rankCandidates(caseFile).map(({ candidate }) => candidate.id);
    times.push(performance.now() - start);
    return { id, ranking };
  });
  const [typical, slowest] = [median(times), Math.max(...times)].map(Math.round);
  console.log(`Ranked ${bugs.length} bugs, in a median of ${typical} ms each and at most ${slowest} ms.`);
  return rankings;
}

function measure(labelled: readonly PreparedBug[]): void {
  if (labelled.length === 0) {
    console.log('No bug is labelled with a faulty candidate, so there is no accuracy to report.');
    return;
  }
  const projects = new Set(labelled.map(({ project }) => project));
  if (projects.size > 1) {
    const results = crossValidate(labelled, (project) => console.error(`Fitting without ${project}`));
    console.log(`\nEach of ${projects.size} projects is scored by weights fitted to the others alone.\n`);
    printResults(labelled, results);
  }
  const unseen = labelled.filter(({ project }) => !shippedWeightFile.fittedOn.includes(project));
  if (unseen.length > 0) {
    console.log(`\nThe shipped weights, on the ${unseen.length} bugs of projects that they were not fitted to.\n`);
    printResults(unseen, scoreBugs(unseen, shippedWeights));
  } else if (projects.size === 1) {
    console.log('The shipped weights were fitted to this project, so no accuracy is reported. Add another to refit.');
  }
}
