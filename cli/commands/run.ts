import { Command, InvalidArgumentError } from 'commander';
import { runFragment } from '../../engine/features/fragments/run-fragment';
import type { RunRequest } from '../../engine/features/fragments/run-request';
import { gatherSecrets } from '../../engine/secrets/gather';
import { canonicalPath } from '../../engine/workspace/paths';
import { readText } from '../../engine/workspace/workspace';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatRun } from '../print/run';
import { plain } from '../print/text';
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

interface Options extends OutputOptions, ModelOptions {
  lines?: RunRequest['selection'];
  pin?: Record<string, string>;
  python?: string;
  seed?: number;
}

export function runCommand(): Command {
  const command = new Command('run')
    .description('run incomplete code, with invented values for whatever it lacks')
    .argument('<file>', 'a source file, or any piece of one')
    .option('--lines <A-B>', 'run only these lines (default: all)', lineRange)
    .option('--pin <NAME=VALUE>', 'use the value of this expression for a name or a call; may be repeated', addPin)
    .addOption(pythonOption())
    .option('--seed <number>', "seeds the choice of values and the code's own randomness (default: 0)", wholeNumber(0));
  return withOutputOptions(withModelOptions(command)).action(run);
}

async function run(file: string, options: Options): Promise<void> {
  const { lines: selection, pin: pins, seed } = options;
  const report = await runFragment(
    { cwd: process.cwd(), file, selection, pins, seed, overrides: { python: { interpreter: options.python } } },
    {
      model: await chosenModel(options),
      signal: interruption(),
      onProgress: (message) => console.error(plain(`${message}…`)),
    },
  );
  const listed = options.json ? '' : await listedText(file);
  printReport(report, options, () => formatRun(report, listed));
  process.exitCode = report.outcome === 'ran' ? exitStatus.nothingToActOn : exitStatus.couldNotDoIt;
}

/** The listing comes from the file and not from the report, and the file may be an ignored one. */
async function listedText(file: string): Promise<string> {
  return (await gatherSecrets({ cwd: process.cwd() }, [file])).hide(readText(canonicalPath(file)) ?? '');
}

function lineRange(text: string): RunRequest['selection'] {
  const [, first, last = first] = /^([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?$/.exec(text) ?? [];
  if (!first || Number(first) > Number(last)) throw new InvalidArgumentError('Give a line, or a range such as 12-20.');
  return { startLine: Number(first), endLine: Number(last) };
}

/** The name may hold an `=` of its own inside brackets, as in `fetch(limit=3)=[]`. */
function addPin(text: string, pins: Record<string, string> = {}): Record<string, string> {
  const isBalanced = (name: string) => name.split(/[([]/).length === name.split(/[)\]]/).length;
  const at = [...text.matchAll(/=/g)].find(({ index }) => isBalanced(text.slice(0, index)))?.index;
  if (!at) throw new InvalidArgumentError('Give a name and a value, such as count=3 or "user.name=\'Ada\'".');
  return { ...pins, [text.slice(0, at).trim()]: text.slice(at + 1) };
}
