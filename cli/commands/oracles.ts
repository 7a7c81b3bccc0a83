import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import { dismissOracle } from '../../engine/features/oracles/dismissals';
import type { OraclesOptions, OraclesRequest } from '../../engine/features/oracles/oracles-request';
import { suggestOracles } from '../../engine/features/oracles/suggest-oracles';
import { ProblemError } from '../../engine/workspace/problem-error';
import { type CiOptions, withCiOptions, writeSarif } from '../ci-options';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatOracles } from '../print/oracles';
import { plain } from '../print/text';
import { oracleFindings } from '../sarif/findings';
import {
  chosenModel,
  type ModelOptions,
  type OutputOptions,
  printReport,
  pythonOption,
  wholeNumber,
  withModelOptions,
  withOutputOptions,
} from '../shared-options';
import { placeIn } from './places';

interface Options extends OutputOptions, ModelOptions, CiOptions {
  assert?: string;
  verify?: boolean;
  observe?: boolean;
  emitTest?: boolean;
  dismiss?: string;
  python?: string;
  seed?: number;
}

const statuses = {
  suggested: exitStatus.nothingToActOn,
  contradicted: exitStatus.finding,
  'not-run': exitStatus.couldNotDoIt,
};

export function oraclesCommand(): Command {
  const command = new Command('oracles')
    .description('suggest assertions from doc comments or from what the code does, and check them by running it')
    .argument('<paths...>', 'files and folders, or FILE:LINE for one function')
    .addOption(
      new Option(
        '--assert <expression>',
        'check this assertion alone, over the parameters and `result` of the function at FILE:LINE',
      ).conflicts(['observe', 'dismiss', 'sarif', 'shard']),
    )
    .option('--verify', 'call each function on both sides of its conditions, and report contradictions')
    .option(
      '--observe',
      'also call every public function, and keep the examples and properties that catch small faults',
    )
    .option('--emit-test', 'verify, then turn each checked assertion into a test, run it, and print it')
    .option('--dismiss <key>', 'leave the assertion with this key out, now and from now on')
    .addOption(pythonOption())
    .option('--seed <number>', 'seeds the choice of inputs (default: 0)', wholeNumber(0));
  return withOutputOptions(withCiOptions(withModelOptions(command))).action(suggest);
}

async function suggest(paths: string[], options: Options, command: Command): Promise<void> {
  const [first = ''] = paths;
  const place = paths.length === 1 && !existsSync(first) ? placeIn(first) : undefined;
  const request: OraclesRequest = {
    cwd: process.cwd(),
    paths: place ? [place.file] : paths,
    line: place?.line,
    assertion: options.assert,
    observe: options.observe,
    seed: options.seed,
    overrides: { python: { interpreter: options.python } },
  };
  const how: OraclesOptions = {
    model: options.assert === undefined ? await chosenModel(options) : undefined,
    signal: interruption(),
    onProgress: (message) => console.error(plain(`${message}…`)),
  };
  if (options.dismiss !== undefined) await dismiss(options.dismiss, request, how, command);
  const { verify, emitTest: withTests, shard } = options;
  const report = await suggestOracles({ ...request, verify, withTests, shard }, how);
  printReport(report, options, formatOracles);
  process.exitCode = statuses[report.outcome];
  writeSarif('oracles', options, oracleFindings(report));
}

async function dismiss(key: string, request: OraclesRequest, how: OraclesOptions, command: Command): Promise<void> {
  const { functions, problem } = await suggestOracles(request, how);
  const [found, ...others] = functions.flatMap(({ name, location: { file }, oracles }) =>
    oracles.filter((each) => each.key === key).map(({ expression }) => ({ file, function: name, expression, key })),
  );
  if (problem) return;
  if (!found) return command.error(plain(`error: no assertion there has the key ${key}; --json lists the keys`));
  if (others.length > 0) return command.error(plain(`error: several files have the key ${key}; give just one of them`));
  try {
    await dismissOracle({ ...request, ...found });
  } catch (error) {
    if (error instanceof ProblemError) return command.error(plain(`error: ${error.message}`));
    throw error;
  }
}
