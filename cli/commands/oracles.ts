import { Command } from 'commander';
import { suggestOracles } from '../../engine/features/oracles/suggest-oracles';
import { exitStatus } from '../exit-status';
import { formatOracles } from '../print/oracles';
import { plain } from '../print/text';
import {
  chosenModel,
  interruption,
  type ModelOptions,
  type OutputOptions,
  printReport,
  withModelOptions,
  withOutputOptions,
} from '../shared-options';

type Options = OutputOptions & ModelOptions;

const statuses = {
  suggested: exitStatus.nothingToActOn,
  contradicted: exitStatus.finding,
  'not-run': exitStatus.couldNotDoIt,
};

export function oraclesCommand(): Command {
  const command = new Command('oracles')
    .description('suggest assertions from doc comments')
    .argument('<paths...>', 'files and folders');
  return withOutputOptions(withModelOptions(command)).action(suggest);
}

async function suggest(paths: string[], options: Options): Promise<void> {
  const report = await suggestOracles(
    { cwd: process.cwd(), paths },
    {
      model: await chosenModel(options),
      signal: interruption(),
      onProgress: (message) => console.error(plain(`${message}…`)),
    },
  );
  printReport(report, options, formatOracles);
  process.exitCode = statuses[report.outcome];
}
