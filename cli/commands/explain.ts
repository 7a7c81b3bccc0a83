import { Command } from 'commander';
import { explainFailure } from '../../engine/features/faults/explain-failure';
import type { ExplainReport } from '../../engine/reports/explain';
import { interruption } from '../command-thread';
import { exitStatus } from '../exit-status';
import { formatExplanation, formatToolCall } from '../print/explain';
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
  test?: string;
  line?: number;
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
  'not-run': exitStatus.couldNotDoIt,
};

export function explainCommand(): Command {
  const command = new Command('explain')
    .description('find the function that makes a test fail, and show why')
    .argument('<file>', 'a test file, a pytest node id, or a source file whose tests should be found')
    .option('--test <name>', "the test's title or full name (default: the failing ones)")
    .option('--line <number>', 'the test at this line', wholeNumber(1))
    .addOption(pythonOption())
    .option('--timeout <seconds>', 'how long one test may run (default: 30)', wholeNumber(1, 86_400))
    .option('--seed <number>', 'seeds the order of sets and of shuffled tests (default: 0)', wholeNumber(0));
  return withOutputOptions(withModelOptions(command))
    .option('--runs <number>', 'how many times the model investigates (default: 5)', wholeNumber(1, 20))
    .option('--max-tokens <number>', 'the most tokens that those runs may use together', wholeNumber(1))
    .action(explain);
}

async function explain(file: string, options: Options): Promise<void> {
  const { test, line, seed } = options;
  const overrides = {
    python: { interpreter: options.python },
    budgets: { testSeconds: options.timeout, modelRuns: options.runs, modelTokens: options.maxTokens },
  };
  const report = await explainFailure(
    { cwd: process.cwd(), file, test, line, seed, overrides },
    {
      model: await chosenModel(options),
      signal: interruption(),
      onProgress: (message) => console.error(plain(`${message}…`)),
      onReport: liveUpdates(),
    },
  );
  printReport(report, options, formatExplanation);
  process.exitCode = statusOf[report.outcome];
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
