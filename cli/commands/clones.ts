import { dirname } from 'node:path';
import { Command, Option } from 'commander';
import { compareBehaviour } from '../../engine/features/clones/behaviour/compare-behaviour';
import { addSameJobs, usualPairs } from '../../engine/features/clones/behaviour/same-jobs';
import type { CloneOptions, ClonesRequest, Place } from '../../engine/features/clones/clone-requests';
import { rejudgeGroups } from '../../engine/features/clones/detectors/rejudge-groups';
import { explainClones } from '../../engine/features/clones/explain-clones';
import { findClones } from '../../engine/features/clones/find-clones';
import { parseShard } from '../../engine/features/clones/parse-shard';
import { ProblemError } from '../../engine/workspace/problem-error';
import { takeShard } from '../../engine/workspace/shard';
import { type CiOptions, withCiOptions, writeSarif } from '../ci-options';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatBehaviour } from '../print/clone-behaviour';
import { formatClones } from '../print/clones';
import { formatExplanation } from '../print/clones-explain';
import { plain } from '../print/text';
import { cloneFindings } from '../sarif/findings';
import { type OutputOptions, printReport, wholeNumber, withOutputOptions } from '../shared-options';
import { auditCommand } from './clone-audit';
import { type DetectorOptions, withChosenDetector, withDetectorOptions } from './clone-detector-options';
import { editCommands } from './clone-edits';
import { labelCommands } from './clone-labels';
import { parsePlace } from './places';

interface ScanOptions extends OutputOptions, DetectorOptions, CiOptions {
  base?: string;
  of?: Place;
  all?: boolean;
  behaviour?: boolean;
  pairs?: number;
  parseOnly?: boolean;
}

interface ExplainOptions extends OutputOptions, DetectorOptions {
  seed?: number;
  behaviour?: boolean;
}

export function clonesCommand(): Command {
  const command = new Command('clones')
    .description('find functions, blocks and classes that are copies of each other, or do the same job')
    .argument('[paths...]', 'files and folders (default: this folder)')
    .addOption(
      new Option('--base <ref>', 'report only clones that are new since this commit, with status 1').conflicts('of'),
    )
    .option('--of <file:line>', 'list the clones of one function', parsePlace)
    .addOption(
      new Option('--behaviour', 'also run likely pairs on the same inputs, and group those that agree').conflicts([
        'of',
        'base',
        'shard',
      ]),
    )
    .option('--pairs <number>', `with --behaviour: how many pairs to run (default: ${usualPairs})`, wholeNumber(1))
    .addOption(
      new Option('--parse-only', "only parse the files, or a shard's, into the cache for a later scan").conflicts([
        'of',
        'base',
        'behaviour',
        'json',
        'sarif',
      ]),
    )
    .option('--all', 'print every group and member');
  const explainCommand = new Command('explain')
    .description('show which parts make two functions clones, and whether the decision rests on them')
    .argument('<file:line>', 'any line of one function, or the lines of a block, as in a.py:4-12', parsePlace)
    .argument('<other:line>', 'any line of the other', parsePlace)
    .option('--behaviour', 'also run both on the same invented inputs, with status 1 if they differ')
    .option('--seed <number>', 'seeds the Shapley values and the invented inputs (default: 0)', wholeNumber(0));
  withOutputOptions(withDetectorOptions(explainCommand)).action(explain);
  for (const subcommand of [explainCommand, ...editCommands(), auditCommand(), ...labelCommands()]) {
    command.addCommand(subcommand.exitOverride().showHelpAfterError('Run it with --help for the options.'));
  }
  return withOutputOptions(withDetectorOptions(withCiOptions(command))).action(scan);
}

const asItGoes = (): CloneOptions => ({
  signal: interruption(),
  onProgress: (message) => console.error(plain(`${message}…`)),
});

async function scan(paths: string[], options: ScanOptions): Promise<void> {
  const [request, running] = [
    { cwd: process.cwd(), paths, base: options.base, of: options.of, pairs: options.pairs, shard: options.shard },
    asItGoes(),
  ];
  if (options.parseOnly) return parseOnly(request, running);
  const all = await findClones(request, running);
  const found = { ...all, groups: takeShard(all.groups, options.shard) };
  const judged = await withChosenDetector(options, paths, async (detector) =>
    detector ? rejudgeGroups(request, found, detector, running) : found,
  );
  const report = options.behaviour ? await addSameJobs(request, judged, running) : judged;
  printReport(report, options, () => formatClones(report, options.all));
  if (report.outcome === 'not-run') process.exitCode = exitStatus.couldNotDoIt;
  else if (report.base !== undefined && report.groups.length > 0) process.exitCode = exitStatus.finding;
  writeSarif('clones', options, cloneFindings(report));
}

async function parseOnly(request: ClonesRequest, running: CloneOptions): Promise<void> {
  try {
    const { files, cacheFile } = await parseShard(request, running);
    console.log(plain(`Parsed ${files} ${files === 1 ? 'file' : 'files'} into ${dirname(cacheFile)}.`));
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    console.error(plain(`${error.problem.cause} ${error.problem.cure}`));
    process.exitCode = exitStatus.couldNotDoIt;
  }
}

async function explain(a: Place, b: Place, _: unknown, command: Command): Promise<void> {
  // `clones` takes the options that both have.
  const options = command.optsWithGlobals<ExplainOptions>();
  const [request, running] = [{ cwd: process.cwd(), a, b, seed: options.seed }, asItGoes()];
  const report = await withChosenDetector(options, [a.file, b.file], (detector) =>
    explainClones(request, { ...running, detector }),
  );
  const behaviour = options.behaviour && !report.problem ? await compareBehaviour(request, running) : undefined;
  printReport({ ...report, behaviour }, options, () =>
    [formatExplanation(report), ...(behaviour ? [formatBehaviour(behaviour)] : [])].join('\n\n'),
  );
  const hasNotRun = report.problem || behaviour?.outcome === 'not-run' || behaviour?.outcome === 'not-covered';
  if (hasNotRun) process.exitCode = exitStatus.couldNotDoIt;
  else if (behaviour?.outcome === 'different') process.exitCode = exitStatus.finding;
}
