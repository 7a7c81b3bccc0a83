import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import * as z from 'zod';
import { languages } from '../../engine/languages/languages';
import { runProgram } from '../../engine/process/run-program';
import { findSandbox } from '../../engine/process/sandbox';
import { makeScratch, removeScratch } from '../../engine/process/scratch';
import { shippedPath } from '../../engine/workspace/paths';
import { readJsonLines, writeJsonLines } from '../common/json-lines';
import { mean, median, sum } from '../common/statistics';
import { printTable } from '../common/table';
import { baselines } from './baselines';
import { functionBodies } from './function-bodies';
import { measure, type Result, type Setting, type Snippet } from './measure';

interface Options {
  data?: string;
  answers?: string;
  limit?: string;
  half?: string;
  python: string;
  baselines: false | string;
}

const snippetSchema = z.object({
  id: z.string(),
  kind: z.string(),
  source: z.string(),
  language: z.string().default('python'),
});
const bodyCount = 300;
const halves = ['development', 'held-out'];

export const snippetsCommand = new Command('snippets')
  .description('Measure how many lines of incomplete code run, with no language model.')
  .option('--data <path>', 'a folder, or one JSON Lines file (plain or gzip), of {id, kind, source}')
  .addHelpText('after', `\nWithout --data, it takes ${bodyCount} function bodies from npm packages.`)
  .option('--answers <file>', "write each snippet's coverage and runs")
  .option('--limit <number>', 'take only this many snippets, spread over the data')
  .addOption(new Option('--half <name>', 'take one fixed half of the data').choices(halves))
  .option('--python <path>', 'the interpreter from which a bare environment is made', 'python3')
  .option('--baselines <pattern>', 'take only the baselines whose name matches', '')
  .option('--no-baselines', 'measure Inquest alone')
  .action(async (options: Options) => {
    if (!(await findSandbox())) {
      throw new Error(
        'Snippets may delete files and open connections, so they need an OS sandbox. Install bubblewrap.',
      );
    }
    const folder = makeScratch();
    try {
      await measureAll(await readSnippets(options), await bareSetting(folder, options.python), options);
    } finally {
      await removeScratch(folder);
    }
  });

const digestOf = ({ id }: Snippet) => createHash('sha256').update(`half of ${id}`).digest().readUInt32BE();
const halfOf = (snippet: Snippet) => halves[digestOf(snippet) % 2];

async function readSnippets({ data, half, limit }: Options): Promise<Snippet[]> {
  const snippets: Snippet[] = [];
  for await (const snippet of data ? readJsonLines(data, snippetSchema) : await functionBodies(bodyCount)) {
    if (!half || halfOf(snippet) === half) snippets.push(snippet);
  }
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit)) throw new Error('Give --limit a whole number above 0.');
  return limit ? snippets.sort((a, b) => digestOf(a) - digestOf(b)).slice(0, Number(limit)) : snippets;
}

async function bareSetting(folder: string, python: string): Promise<Setting> {
  const [environment, cwd] = [join(folder, 'environment'), join(folder, 'empty')];
  mkdirSync(cwd);
  const made = await runProgram({ command: python, args: ['-m', 'venv', '--without-pip', environment], cwd });
  if (made.status !== 0)
    throw new Error(`${python} could not make an environment. Give another as --python.\n${made.stderr}`);
  return { cwd, interpreter: join(environment, 'bin', 'python') };
}

async function measureAll(snippets: Snippet[], setting: Setting, options: Options): Promise<void> {
  const all = await measure(snippets, {}, setting);
  const ran = all.filter(({ report }) => report.outcome === 'ran');
  if (options.answers) {
    const rows = all.map(({ snippet: { id }, report: { coverage, runs, runsTried, problem }, milliseconds }) => ({
      id,
      coverage,
      runs,
      runsTried,
      problem,
      milliseconds,
    }));
    writeJsonLines(options.answers, rows);
  }
  const isExcused = ({ report }: Result) => ['syntax-error', 'nothing-to-run'].includes(report.problem?.code ?? '');
  const counted = all.filter((result) => !isExcused(result));
  const left = all.length - counted.length;
  console.log(
    `${counted.length} snippets in ${ran[0]?.report.runtime}; ${left} more do not compile or hold no statement.\n`,
  );

  const kinds = [...new Set(counted.map(({ snippet }) => snippet.kind))].sort();
  const header = kinds.flatMap((kind) => [`${kind}: all runs`, 'best', 'first']);
  const taken = counted.map(({ snippet }) => snippet);
  const row = (name: string, results: Result[], firstRuns: Result[], half?: string) => {
    const within = (some: Result[]) => some.filter(({ snippet }) => !half || halfOf(snippet) === half);
    const cell = (some: Result[], kind: string, single: boolean) => {
      const own = within(some).filter(({ snippet }) => snippet.kind === kind);
      return `${(100 * mean(own.map((each) => shareOf(each, single)))).toFixed(1)}%`;
    };
    const cells = kinds.flatMap((kind) => [
      cell(results, kind, false),
      cell(results, kind, true),
      cell(firstRuns, kind, true),
    ]);
    return [name, ...cells, mean(within(results).map(({ report }) => report.runsTried)).toFixed(1)];
  };
  const firstRuns = await measure(taken, { mostRuns: 1 }, setting);
  const rows = [row('Inquest', counted, firstRuns)];
  for (const half of options.half ? [] : halves) rows.push(row(`Inquest, ${half} half`, counted, firstRuns, half));
  for (const [name, method] of Object.entries(baselines)) {
    if (options.baselines === false || !new RegExp(options.baselines).test(name)) continue;
    console.error(`Measuring: ${name}`);
    const results = await measure(taken, method, setting);
    rows.push(
      row(name, results, method.mostRuns === 1 ? results : await measure(taken, { ...method, mostRuns: 1 }, setting)),
    );
  }
  printTable(['Mean line coverage', ...header, 'Runs'], rows);

  for (const kind of kinds) {
    const own = ran.filter(({ snippet }) => snippet.kind === kind);
    const first = firstRuns.filter(({ snippet, report }) => snippet.kind === kind && report.outcome === 'ran');
    const typical = median(own.map(({ milliseconds }) => milliseconds)).toFixed(0);
    console.log(
      `Warm, ${kind}: ${perLine(first)} ms a line for one run, ${perLine(own)} ms for all runs; median ${typical} ms a snippet.`,
    );
  }
  await timeColdRuns(ran.slice(0, 5), setting);
}

function perLine(results: Result[]): string {
  const lines = sum(results.map(({ report }) => report.coverage.executable.length));
  return (sum(results.map(({ milliseconds }) => milliseconds)) / lines).toFixed(1);
}

function shareOf({ report: { coverage, runs } }: Result, single: boolean): number {
  const executed = single ? Math.max(0, ...runs.map((run) => run.executed.length)) : coverage.executed.length;
  return executed / Math.max(1, coverage.executable.length);
}

async function timeColdRuns(results: Result[], { cwd, interpreter }: Setting): Promise<void> {
  const cli = shippedPath('dist', 'cli.js');
  const times: number[] = [];
  for (const { snippet } of existsSync(cli) ? results : []) {
    const file = `snippet${languages.map(({ editorIds }) => editorIds[snippet.language]).find(Boolean)}`;
    writeFileSync(join(cwd, file), snippet.source);
    const start = performance.now();
    const { status } = await runProgram({
      command: process.execPath,
      args: [cli, 'run', file, '--python', interpreter],
      cwd,
    });
    if (status === 0) times.push(performance.now() - start);
  }
  if (times.length === 0) console.log('Run `npm run build` first to time a cold `inquest run`.');
  else console.log(`Cold \`inquest run\`: median ${median(times).toFixed(0)} ms over ${times.length} snippets.`);
}
