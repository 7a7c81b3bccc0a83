import { Command, InvalidArgumentError, Option } from 'commander';
import type { CloneOptions, Place } from '../../engine/features/clones/clone-requests';
import { explainClones } from '../../engine/features/clones/explain-clones';
import { findClones } from '../../engine/features/clones/find-clones';
import { exitStatus } from '../exit-status';
import { formatClones } from '../print/clones';
import { formatExplanation } from '../print/clones-explain';
import { plain } from '../print/text';
import { interruption, type OutputOptions, printReport, wholeNumber, withOutputOptions } from '../shared-options';

interface ScanOptions extends OutputOptions {
  base?: string;
  of?: Place;
  all?: boolean;
}

interface ExplainOptions extends OutputOptions {
  seed?: number;
}

export function clonesCommand(): Command {
  const command = new Command('clones')
    .description('find functions that are copies of each other, or do the same job')
    .argument('[paths...]', 'files and folders (default: this folder)')
    .addOption(
      new Option('--base <ref>', 'report only clones that are new since this commit, with status 1').conflicts('of'),
    )
    .option('--of <file:line>', 'list the clones of one function', parsePlace)
    .option('--all', 'print every group and member');
  const explainCommand = new Command('explain')
    .description('show which parts make two functions clones, and whether the decision rests on them')
    .argument('<file:line>', 'any line of one function', parsePlace)
    .argument('<other:line>', 'any line of the other', parsePlace)
    .option('--seed <number>', 'seeds the sampling of Shapley values (default: 0)', wholeNumber(0));
  for (const subcommand of [withOutputOptions(explainCommand).action(explain)]) {
    command.addCommand(subcommand.exitOverride().showHelpAfterError('Run it with --help for the options.'));
  }
  return withOutputOptions(command).action(scan);
}

export function parsePlace(text: string): Place {
  const [, file, line] = /^(.+?):(\d+)(?:[-:]\d+)?$/.exec(text) ?? [];
  if (!file || !Number(line)) throw new InvalidArgumentError('Give a file and a line, as in src/cart.py:12.');
  return { file, line: Number(line) };
}

const asItGoes = (): CloneOptions => ({
  signal: interruption(),
  onProgress: (message) => console.error(plain(`${message}…`)),
});

async function scan(paths: string[], options: ScanOptions): Promise<void> {
  const report = await findClones({ cwd: process.cwd(), paths, base: options.base, of: options.of }, asItGoes());
  printReport(report, options, () => formatClones(report, options.all));
  if (report.outcome === 'not-run') process.exitCode = exitStatus.couldNotDoIt;
  else if (report.base !== undefined && report.groups.length > 0) process.exitCode = exitStatus.finding;
}

async function explain(a: Place, b: Place, _: unknown, command: Command): Promise<void> {
  // `clones` takes the options that both have.
  const options = command.optsWithGlobals<ExplainOptions>();
  const report = await explainClones({ cwd: process.cwd(), a, b, seed: options.seed }, asItGoes());
  printReport(report, options, formatExplanation);
  if (report.outcome === 'not-run') process.exitCode = exitStatus.couldNotDoIt;
}
