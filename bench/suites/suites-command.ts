import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command, Option } from 'commander';
import { runProgram } from '../../engine/process/run-program';
import { makeScratch, removeScratch } from '../../engine/process/scratch';
import { explainReportSchema } from '../../engine/reports/explain';
import { shippedPath } from '../../engine/workspace/paths';
import { printTable } from '../common/table';
import { dialects, makeSuite } from './make-suite';

interface Options {
  language?: string;
  python: string;
  seed: string;
}

export const suitesCommand = new Command('suites')
  .description('Explain a generated suite of 1,000 tests with three faults, beside its plain run.')
  .addOption(new Option('--language <name>', 'only this language').choices(Object.keys(dialects)))
  .option('--python <path>', 'an interpreter that has pytest', 'python3')
  .option('--seed <number>', 'picks the functions and the faults', '1')
  .action(async ({ language, python, seed }: Options) => {
    execFileSync(process.execPath, [shippedPath('scripts', 'build.mjs')], { stdio: 'inherit' });
    const { modules, faulty } = makeSuite(Number(seed));
    const rows: string[][] = [];
    for (const [name, dialect] of Object.entries(dialects).filter(([each]) => !language || each === language)) {
      const cwd = makeScratch();
      for (const [file, text] of Object.entries(dialect.files(modules))) {
        mkdirSync(dirname(join(cwd, file)), { recursive: true });
        writeFileSync(join(cwd, file), text);
      }
      const timed = async ([command = '', ...args]: string[]) => {
        const started = performance.now();
        const { stdout } = await runProgram({
          command,
          args,
          cwd,
          env: { ...process.env, INQUEST_MODEL: '' },
          seconds: 900,
        });
        return { output: stdout.toString(), seconds: (performance.now() - started) / 1000 };
      };
      const plain = await timed(dialect.plainRun(python));
      const { output, seconds } = await timed([
        process.execPath,
        shippedPath('dist', 'cli.js'),
        'explain',
        '--json',
        '--python',
        python,
      ]);
      const { tests, causes = [] } = explainReportSchema.parse(JSON.parse(output));
      const named = faulty.filter((fault) => causes.some(({ suspects }) => suspects[0]?.name.endsWith(fault)));
      const counts = [
        tests.length,
        tests.filter(({ status }) => status === 'failed').length,
        causes.length,
        named.length,
      ];
      rows.push([
        name,
        ...counts.map(String),
        ...[plain.seconds, seconds, 2 * plain.seconds + 15].map((each) => `${each.toFixed(1)} s`),
      ]);
      await removeScratch(cwd);
    }
    printTable(
      ['Suite', 'Tests', 'Failures', 'Causes', 'Faults named first', 'Plain run', 'Inquest', 'Twice plain, plus 15 s'],
      rows,
    );
  });
