import { loadavg } from 'node:os';
import { Command, Option } from 'commander';
import { Random } from '../../engine/experiments/inputs/random';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { observableIn, sourcesFor } from '../../engine/features/oracles/observe/observable';
import { observeOracles } from '../../engine/features/oracles/observe-oracles';
import { observedIn } from '../../engine/reports/observed-wording';
import { writeJsonLines } from '../common/json-lines';
import { processorMilliseconds } from '../common/processor-time';
import { median, sum } from '../common/statistics';
import { printTable } from '../common/table';
import { type Project, projects, withProject } from './projects';

interface Options {
  library: string[];
  sample: string;
  seed: string;
  data?: string;
  python?: string;
  answers?: string;
}

type Row = Awaited<ReturnType<typeof measure>>[number];

export const observedCommand = new Command('observed')
  .description("Observe a sample of real libraries' public functions, one request for each, as the editor does.")
  .addOption(
    new Option('--library <names...>', 'take only these')
      .choices(projects.map(({ name }) => name))
      .default(['click', 'hono', 'commons-text']),
  )
  .option('--sample <number>', 'how many functions of each library to draw', '60')
  .option('--seed <number>', 'seeds the draw', '0')
  .option('--data <path>', 'a checkout of Hono')
  .option('--python <path>', 'an interpreter with pytest')
  .option('--answers <file>', "write each function's assertions, or why it has none")
  .action(async (options: Options) => {
    const [all, table]: [Row[], string[][]] = [[], []];
    for (const project of projects.filter(({ name }) => options.library.includes(name))) {
      const rows = await withProject(project, options.data, (folder) => measure(project, folder, options));
      all.push(...rows);
      if (options.answers) writeJsonLines(options.answers, all);
      const covered = rows.filter(({ assertions }) => assertions.length > 0);
      const share = (part: number, whole: number) => `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;
      table.push([
        project.name,
        String(rows[0]?.among),
        share(covered.length, rows.length),
        String(covered.filter(({ assertions }) => assertions.some(({ source }) => source !== 'invented')).length),
        share(sum(covered.map(({ caught }) => caught)), sum(covered.map(({ tried }) => tried))),
        String(covered.filter(({ notices }) => notices.length === 0).length),
        `${(rows[0]?.seconds ?? 0).toFixed(1)} s`,
        `${median(rows.slice(1).map(({ seconds }) => seconds)).toFixed(1)} s ` +
          `(${median(rows.slice(1).map(({ processor }) => processor)).toFixed(1)} s)`,
        `${median(rows.map(({ wholeSeconds }) => wholeSeconds)).toFixed(1)} s`,
      ]);
    }
    const header = [
      'Library',
      'Public functions',
      'With an assertion',
      'With no mocks',
      'Own faults caught',
      'Passed as tests',
    ];
    printTable([...header, 'First request', 'Median of the rest (processor)', 'Until run as tests'], table);
    console.log(`At a load average of ${loadavg()[1]?.toFixed(1)}.`);
  });

async function measure({ name, source }: Project, cwd: string, options: Options) {
  const files = await sourcesFor({ cwd, paths: [source] });
  const listed = await Promise.all(
    files.map(async (file) =>
      (await observableIn(file)).map((target) => ({ file: file.workspace.relative(file.path), target })),
    ),
  );
  const random = new Random(Number(options.seed));
  const drawn = listed
    .flat()
    .map((each) => ({ ...each, order: random.next() }))
    .sort((a, b) => a.order - b.order)
    .slice(0, Number(options.sample));
  const pool = new RunnerPool();
  const rows = [];
  try {
    for (const { file, target } of drawn) {
      const overrides = { python: { interpreter: options.python } };
      const request = { cwd, paths: [file], line: target.startLine, overrides };
      const [started, used] = [performance.now(), processorMilliseconds()];
      const taken = () => ({
        seconds: (performance.now() - started) / 1000,
        processor: (processorMilliseconds() - used) / 1000,
      });
      // The editor shows the first report, and then takes back what fails as a test.
      const reported: ReturnType<typeof taken>[] = [];
      const report = await observeOracles(request, { pool, onReport: () => reported.push(taken()) });
      const { seconds, processor } = reported[0] ?? taken();
      const assertions = observedIn(report).map(({ assertion, source }) => ({ assertion, source }));
      const { tried = 0, caught = 0 } = report.functions[0]?.faults ?? {};
      const reason = report.problem?.cause ?? report.unobserved?.[0]?.reason;
      console.error(
        `${file}:${target.startLine} ${target.qualifiedName}: ${reason ?? `${caught} of ${tried}`}, ${seconds.toFixed(1)} s`,
      );
      rows.push({
        library: name,
        among: listed.flat().length,
        file,
        line: target.startLine,
        function: target.qualifiedName,
        assertions,
        tried,
        caught,
        reason,
        seconds,
        processor,
        wholeSeconds: taken().seconds,
        notices: report.notices,
      });
    }
    return rows;
  } finally {
    await pool.close();
  }
}
