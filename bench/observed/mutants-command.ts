import { mkdirSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { dirname, extname, join } from 'node:path';
import { Command } from 'commander';
import { observeOracles } from '../../engine/features/oracles/observe-oracles';
import { writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { type Score, scoreWithMutmut, scoreWithPit, scoreWithStryker, writeWithPynguin } from './mutation-tools';
import { projects, withProject } from './projects';

interface Options {
  module: string[];
  data?: string;
  python: string;
  pynguin: string;
  answers?: string;
}

const text = 'commons-text:src/main/java/org/apache/commons/text';
const modules = [
  'inflection:inflection/__init__.py',
  'humanize:humanize/number.py',
  'python-stdnum:stdnum/isbn.py',
  'hono:src/utils/url.ts',
  'hono:src/utils/ipaddr.ts',
  'hono:src/utils/filepath.ts',
  `${text}/WordUtils.java`,
  `${text}/CaseUtils.java`,
  `${text}/similarity/LevenshteinDistance.java`,
];
const scorers = { '.py': scoreWithMutmut, '.java': scoreWithPit };

export const observedMutantsCommand = new Command('observed-mutants')
  .description("Write the tests of real modules, and count another tool's mutants that they catch.")
  .option('--module <names...>', 'each as LIBRARY:FILE', modules)
  .option('--data <path>', 'a checkout of Hono')
  .option('--python <path>', 'an interpreter with pytest, mutmut 2 and Pynguin', 'python3')
  .option('--pynguin <factor>', "Pynguin's search may take so many times Inquest's time; 0 leaves it out", '4')
  .option('--answers <file>', "write each module's scores and tests")
  .action(async (options: Options) => {
    const rows = [];
    for (const each of options.module) {
      const [name, module = ''] = each.split(':');
      const project = projects.find((known) => known.name === name);
      if (!project)
        throw new Error(`There is no library ${name}. Give one of ${projects.map((known) => known.name).join(', ')}.`);
      const row = { name: each, ...(await withProject(project, options.data, (cwd) => measure(cwd, module, options))) };
      console.error(JSON.stringify({ ...row, text: undefined }));
      rows.push(row);
      if (options.answers) writeJsonLines(options.answers, rows);
    }
    const share = ({ caught, mutants }: Score) => `${caught} of ${mutants} (${Math.round((100 * caught) / mutants)}%)`;
    printTable(
      ['Module', 'Tests', 'Caught', 'Time', 'Caught by Pynguin', 'Its time'],
      rows.map(({ name, tests, score, seconds, rival }) => [
        name.replace(/:.*\//, ' '),
        String(tests),
        share(score),
        `${Math.round(seconds)} s`,
        ...(rival ? [share(rival.score), `${Math.round(rival.seconds)} s`] : []),
      ]),
    );
    console.log(`At a load average of ${loadavg()[1]?.toFixed(1)}.`);
  });

async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  const started = performance.now();
  return [await work(), (performance.now() - started) / 1000];
}

async function measure(cwd: string, module: string, { python, pynguin }: Options) {
  const request = { cwd, paths: [module], withTests: true, overrides: { python: { interpreter: python } } };
  const [report, seconds] = await timed(() => observeOracles(request));
  const [written] = report.tests ?? [];
  if (!written)
    throw new Error(`No test was written for ${module}. ${report.problem?.cause ?? report.notices.join(' ')}`);
  mkdirSync(dirname(join(cwd, written.file)), { recursive: true });
  writeFileSync(join(cwd, written.file), written.text);
  const scoreWith = new Map(Object.entries(scorers)).get(extname(module)) ?? scoreWithStryker;
  const trial = { cwd, module, python, tests: written.file };
  const own = { tests: written.names.length, text: written.text, seconds, score: await scoreWith(trial) };
  if (extname(module) !== '.py' || Number(pynguin) === 0) return { ...own, rival: undefined };
  const [tests, taken] = await timed(() => writeWithPynguin(trial, Math.ceil(Number(pynguin) * seconds)));
  return { ...own, rival: { seconds: taken, score: await scoreWith({ ...trial, tests }) } };
}
