import { loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { Checker } from '../../engine/features/oracles/checker';
import { draftOracleTest } from '../../engine/features/oracles/insert/draft-oracle-test';
import { suggestFiles } from '../../engine/features/oracles/suggest-files';
import type { SuggestedFile } from '../../engine/features/oracles/suggestion';
import { languageOf } from '../../engine/languages/languages';
import { findSandbox } from '../../engine/process/sandbox';
import type { OracleTest } from '../../engine/reports/oracle-tests';
import type { OracleReport } from '../../engine/reports/oracles';
import { Workspace } from '../../engine/workspace/workspace';
import { writeJsonLines } from '../common/json-lines';
import { median } from '../common/statistics';
import { printTable } from '../common/table';
import { fetchLibrary, freshLibraries, libraries as known, type Library } from './libraries';

interface Options {
  library?: string[];
  match?: string;
  every: string;
  tests: string;
  python?: string;
  answers?: string;
}

interface Row extends OracleReport {
  library: string;
  function: string;
}

const libraries = [...known, ...freshLibraries];

const checksCommand = new Command('oracle-checks')
  .description('Check the suggested assertions of real libraries by running, and list the contradictions.')
  .addOption(new Option('--library <names...>', 'take only these').choices(libraries.map(({ name }) => name)))
  .option('--match <pattern>', 'take only the files whose path matches')
  .option('--every <number>', 'take one in so many of the files', '1')
  .option('--tests <number>', 'how many checked assertions of each library to write as tests, and run', '0')
  .option('--python <path>', 'an interpreter with pytest')
  .option('--answers <file>', "write each assertion's report")
  .action(async (options: Options) => {
    if (!(await findSandbox())) throw new Error('This runs code that nobody has read, so it needs an OS sandbox.');
    const rows: Row[] = [];
    const table: string[][] = [];
    for (const library of libraries.filter(({ name }) => options.library?.includes(name) ?? true)) {
      const { own, seconds, dropped } = await measure(library, options);
      rows.push(...own);
      if (options.answers) writeJsonLines(options.answers, rows);
      const statuses = ['holds', 'violated', 'unchecked'].map((status) => own.filter((row) => row.status === status));
      const tests = own.flatMap(({ test }) => test ?? []);
      table.push([
        library.name,
        ...[own, ...statuses, dropped].map(({ length }) => String(length)),
        `${median(seconds).toFixed(2)} s`,
        `${tests.filter(hasRun).length} of ${tests.length}`,
      ]);
    }
    for (const row of rows.filter(({ status }) => status === 'violated')) {
      console.log(
        `${row.library} ${row.function}: "${row.sentence}"\n  ${row.expression}\n  ${row.input} ${row.observed}\n`,
      );
    }
    printTable(
      ['Library', 'Assertions', 'Hold', 'Violated', 'Unchecked', 'Dropped', 'Median a function', 'Tests that ran'],
      table,
    );
    console.log(`Times are on the wall, at a load of ${loadavg()[1]?.toFixed(1)}.`);
  });

export const oracleCheckCommands: Command[] = [checksCommand];

const hasRun = (test: OracleTest) => test.outcome === 'offered' && test.run !== 'not-run';

async function measure(library: Library, { match = '', every, tests, python }: Options) {
  const request = {
    cwd: await fetchLibrary(library),
    overrides: { python: { interpreter: python && resolve(python) } },
  };
  const paths = new Workspace(request, request.cwd)
    .listFiles(
      join(request.cwd, library.source),
      (path) => languageOf(path) !== undefined && new RegExp(match).test(path),
    )
    .filter((_, at) => at % Number(every) === 0);
  const files = (await suggestFiles({ ...request, paths })).filter(({ functions }) => functions.length > 0);
  const seconds: number[] = [];
  const dropped: string[] = [];
  const checker = new Checker();
  try {
    const found: { file: SuggestedFile; row: Row }[] = [];
    for (const [at, file] of files.entries()) {
      console.error(`${library.name} ${at + 1}/${files.length} ${file.workspace.relative(file.path)}`);
      const started = performance.now();
      const { functions, unread = [] } = await checker.verify(file);
      dropped.push(...unread.flatMap((each) => each.dropped?.expression ?? []));
      seconds.push(...functions.map(() => (performance.now() - started) / 1000 / functions.length));
      for (const { target, suggestions } of functions) {
        const place = { library: library.name, function: target.qualifiedName };
        found.push(...suggestions.map(({ report }) => ({ file, row: { ...place, ...report } })));
      }
    }
    const checked = found.filter(({ row }) => row.status !== 'unchecked' && row.kind !== 'pre' && !row.isExample);
    const count = Math.min(Number(tests), checked.length);
    for (let turn = 0; turn < count; turn++) {
      const chosen = checked[Math.floor(((turn + 0.5) * checked.length) / count)];
      if (chosen) chosen.row.test = await draftOracleTest(chosen.file, chosen.row.key, { checker });
    }
    return { own: found.map(({ row }) => row), seconds, dropped };
  } finally {
    await checker.close();
  }
}
