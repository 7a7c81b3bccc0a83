import { Command, Option } from 'commander';
import { checkChanges } from '../../engine/features/changes/check-changes';
import type { CheckOptions, CheckRequest } from '../../engine/features/changes/check-request';
import { exportWitness } from '../../engine/features/changes/export-witness';
import type { CheckReport } from '../../engine/reports/check';
import { canonicalPath } from '../../engine/workspace/paths';
import { readText, whyUnread } from '../../engine/workspace/workspace';
import { type CiOptions, withCiOptions, writeSarif } from '../ci-options';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatCheck } from '../print/check';
import { plain } from '../print/text';
import { checkFindings } from '../sarif/findings';
import {
  chosenModel,
  collect,
  type ModelOptions,
  type OutputOptions,
  printReport,
  pythonOption,
  wholeNumber,
  withModelOptions,
  withOutputOptions,
} from '../shared-options';

interface Options extends OutputOptions, ModelOptions, CiOptions {
  base?: string;
  old?: string;
  new?: string;
  input?: string[];
  strict?: boolean;
  emitTest?: boolean;
  python?: string;
  seed?: number;
}

export function checkCommand(): Command {
  const command = new Command('check')
    .description('say whether an edit changed behaviour, and on which input')
    .argument('[paths...]', 'files and folders (default: all that changed under this folder)')
    .addOption(
      new Option(
        '--base <ref>',
        'the commit to compare with, or REF... for where this branch left REF (default: HEAD)',
      ).conflicts(['old', 'new']),
    )
    .option('--old <file>', 'compare this file with --new, without git')
    .option('--new <file>', 'the edited version of --old')
    .option('--input <code>', 'a call to try on both versions, beside the search; may be repeated', collect)
    .option('--strict', 'exit with status 1 for an inconclusive verdict too')
    .option('--emit-test', 'turn each witness into a regression test, run it, and print it')
    .addOption(pythonOption())
    .option('--seed <number>', "seeds the choice of values and the code's own randomness (default: 0)", wholeNumber(0));
  return withOutputOptions(withCiOptions(withModelOptions(command))).action(check);
}

async function check(paths: string[], options: Options, command: Command): Promise<void> {
  const request: CheckRequest = {
    cwd: process.cwd(),
    seed: options.seed,
    shard: options.shard,
    inputs: options.input,
    overrides: { python: { interpreter: options.python } },
    ...subjectOf(paths, options, command),
  };
  const how: CheckOptions = { signal: interruption(), onProgress: (message) => console.error(plain(`${message}…`)) };
  const report = await checkChanges(request, { ...how, model: await chosenModel(options) });
  for (const each of options.emitTest ? report.functions.filter(({ witness }) => witness) : []) {
    const inputs = each.witness?.model && each.witness.call ? [each.witness.call] : request.inputs;
    each.test = await exportWitness({ ...request, inputs, file: each.location.file, function: each.name }, how);
  }
  printReport(report, options, formatCheck);
  process.exitCode = statusOf(report, options);
  writeSarif('check', options, checkFindings(report));
}

function subjectOf(paths: string[], options: Options, command: Command): Omit<CheckRequest, 'cwd'> {
  const { old, new: now, base } = options;
  if (old === undefined && now === undefined) return { paths, baseline: { kind: 'ref', ref: base ?? 'HEAD' } };
  if (old === undefined || now === undefined || paths.length > 0) {
    return command.error('error: give --old and --new together, and no other path');
  }
  const text = readText(canonicalPath(old));
  if (text === undefined) return command.error(plain(`error: ${whyUnread(canonicalPath(old), old).message}`));
  return { paths: [now], baseline: { kind: 'text', text, label: old }, includeTests: true };
}

function statusOf({ verdict, outcome, files, inputs = [] }: CheckReport, { strict }: Options): number {
  if (verdict === 'changed') return exitStatus.finding;
  if (outcome === 'not-run' || files.some(({ problem }) => problem)) return exitStatus.couldNotDoIt;
  if (inputs.some((each) => each.outcome === 'not-run')) return exitStatus.couldNotDoIt;
  return verdict === 'inconclusive' && strict ? exitStatus.finding : exitStatus.nothingToActOn;
}
