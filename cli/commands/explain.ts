import { text } from 'node:stream/consumers';
import { Command, Option } from 'commander';
import { tryAndCompare } from '../../engine/agent/try-and-compare';
import { explainPath } from '../../engine/features/faults/explain-path';
import { evaluateExpression } from '../../engine/features/faults/trials/evaluate-expression';
import type { ExplainReport } from '../../engine/reports/explain';
import { canonicalPath } from '../../engine/workspace/paths';
import { readText, whyUnread } from '../../engine/workspace/workspace';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatExplanation, formatToolCall } from '../print/explain';
import { plain } from '../print/text';
import { formatEvaluation, formatPatch } from '../print/trials';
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

import { parsePlace } from './places';

interface Options extends OutputOptions, ModelOptions {
  test?: string;
  line?: number;
  base?: string;
  try?: string;
  at?: { file: string; line: number };
  eval?: string;
  python?: string;
  timeout?: number;
  seed?: number;
  runs?: number;
  maxTokens?: number;
}

const statusOf = {
  passed: exitStatus.nothingToActOn,
  failed: exitStatus.finding,
  flaky: exitStatus.finding,
  fixes: exitStatus.nothingToActOn,
  breaks: exitStatus.finding,
  'still-fails': exitStatus.finding,
  evaluated: exitStatus.nothingToActOn,
  'not-reached': exitStatus.finding,
  'not-run': exitStatus.couldNotDoIt,
};

export function explainCommand(): Command {
  const command = new Command('explain')
    .description('find what makes a test fail, and show why')
    .argument(
      '[path]',
      'a test file, a pytest node id, a source file whose tests should be found, or a folder of tests',
      '.',
    )
    .option('--test <name>', "the test's title or full name (default: the failing ones)")
    .option('--line <number>', 'the test at this line', wholeNumber(1))
    .addOption(
      new Option(
        '--base <ref>',
        'find the commit since this one that broke the test (default: try recent ones)',
      ).conflicts(['try', 'at', 'eval']),
    )
    .addOption(
      new Option(
        '--try <patch>',
        'say whether this unified diff fixes the test: a file, or - for standard input',
      ).conflicts(['at', 'eval']),
    )
    .option('--at <FILE:LINE>', 'with --eval: the line before which it is evaluated', parsePlace)
    .option('--eval <expression>', "print this expression's value each time that the test gets to --at")
    .addOption(pythonOption())
    .option('--timeout <seconds>', 'how long one test may run (default: 30)', wholeNumber(1, 86_400))
    .option('--seed <number>', 'seeds the order of sets and of shuffled tests (default: 0)', wholeNumber(0));
  return withOutputOptions(withModelOptions(command))
    .option('--runs <number>', 'how many times the model investigates (default: 5)', wholeNumber(1, 20))
    .option('--max-tokens <number>', 'the most tokens that those runs may use together', wholeNumber(1))
    .action(explain);
}

async function explain(file: string, options: Options, command: Command): Promise<void> {
  const { test, line, seed } = options;
  const overrides = {
    python: { interpreter: options.python },
    budgets: { testSeconds: options.timeout, modelRuns: options.runs, modelTokens: options.maxTokens },
  };
  const request = { cwd: process.cwd(), file, test, line, seed, overrides };
  const how = { signal: interruption(), onProgress: (message: string) => console.error(plain(`${message}…`)) };
  if (options.try !== undefined) {
    const report = await tryAndCompare({ ...request, patch: await readPatch(options.try, command) }, how);
    printReport(report, options, formatPatch);
    process.exitCode = statusOf[report.outcome];
    return;
  }
  if (options.at || options.eval !== undefined) {
    if (!options.at || options.eval === undefined) return command.error('error: give --at and --eval together');
    const report = await evaluateExpression({ ...request, at: options.at, expression: options.eval }, how);
    printReport(report, options, formatEvaluation);
    process.exitCode = statusOf[report.outcome];
    return;
  }
  const report = await explainPath(
    { ...request, base: options.base },
    { ...how, model: await chosenModel(options), onReport: liveUpdates() },
  );
  printReport(report, options, formatExplanation);
  process.exitCode = statusOf[report.outcome];
}

async function readPatch(given: string, command: Command): Promise<string> {
  if (given === '-') return text(process.stdin);
  // No file has such a name, so it is the diff itself.
  if (/^\+\+\+ /m.test(given)) return given;
  const path = canonicalPath(given);
  return readText(path) ?? command.error(plain(`error: ${whyUnread(path, given).message}`));
}

/** Tells of the first ranking, and of each thing that the model does, once. */
function liveUpdates(): (report: ExplainReport) => void {
  let ranked = false;
  let calls = 0;
  let notices = 0;
  return ({ suspects, investigation }) => {
    const first = suspects.slice(0, 3).map(({ name }) => name);
    if (!ranked && first.length > 0) console.error(plain(`  First ranking: ${first.join(', ')}`));
    ranked = true;
    for (const call of investigation?.trail.slice(calls) ?? []) console.error(`  ${formatToolCall(call)}`);
    for (const notice of investigation?.notices.slice(notices) ?? []) console.error(plain(`  ${notice}`));
    calls = investigation?.trail.length ?? 0;
    notices = investigation?.notices.length ?? 0;
  };
}
