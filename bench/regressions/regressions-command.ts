import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Command } from 'commander';
import * as z from 'zod';
import { liveWeightFile } from '../../engine/features/faults/ranking/rank-live';
import { shippedPath } from '../../engine/workspace/paths';
import { writeJsonLines } from '../common/json-lines';
import { mean, median, spearman, sum } from '../common/statistics';
import { printTable } from '../common/table';
import { casesFolder, prepareCases, runScript } from './prepared-cases';
import { type Measurement, measureCase } from './run-case';

interface Options {
  data: string;
  answers?: string;
  only?: string;
  timing: boolean;
  peer: boolean;
}

const peerSchema = z.object({ top1: z.number(), top3: z.number(), seconds: z.number(), error: z.string().optional() });

export const regressionsCommand = new Command('regressions')
  .description('Explain real regressions live, with no model and no git history.')
  .option('--data <manifest>', 'a manifest of cases', join(casesFolder, 'python.jsonl'))
  .option('--answers <file>', "write each case's measurements and report")
  .option('--only <pattern>', 'only the cases whose id matches')
  .option('--no-timing', "leave out the plain runs of the tests' files")
  .option('--no-peer', 'leave out FauxPy')
  .action(async ({ data, answers, only = '', timing, peer }: Options) => {
    execFileSync(process.execPath, [shippedPath('scripts', 'build.mjs')], { stdio: 'inherit' });
    const cases = prepareCases(data).filter(({ id }) => new RegExp(only).test(id));
    const measured: Measurement[] = [];
    for (const regression of cases) {
      const result = await measureCase(regression, timing);
      measured.push(result);
      console.error(`${result.id}: rank ${result.rank}, confirmed ${result.confirmed}, ${result.seconds.toFixed(1)} s`);
      if (answers) writeJsonLines(answers, measured);
    }
    const fitted = [...new Set(cases.map((each) => each.package))].filter((name) =>
      liveWeightFile.fittedOn.includes(name),
    );
    if (fitted.length > 0) console.log(`These are not results: the weights were fitted to ${fitted.join(', ')}.\n`);
    printAccuracy(measured);
    printSpeed(measured, timing);
    if (!peer) return;
    const rows = runScript(
      'fauxpy_peer.py',
      data,
      cases.map(({ id }) => id),
      peerSchema,
    );
    const [top1, top3] = [
      share(sum(rows.map((row) => row.top1)), rows.length),
      share(sum(rows.map((row) => row.top3)), rows.length),
    ];
    const seconds = median(rows.map((row) => row.seconds));
    const ratio = median(measured.map((each) => each.seconds)) / seconds;
    console.log(
      `FauxPy (Ochiai): top 1 ${top1}, top 3 ${top3}, failed on ${rows.filter(({ error }) => error).length}.`,
    );
    console.log(
      `Its median time is ${seconds.toFixed(1)} s; Inquest's finished report takes ${ratio.toFixed(1)} times that.`,
    );
  });

const share = (count: number, total: number) => `${Number(count.toFixed(1))} (${Math.round((100 * count) / total)}%)`;

function printAccuracy(measured: Measurement[]): void {
  const row = (name: string, group: Measurement[]) => {
    const having = (test: (each: Measurement) => boolean) => share(group.filter(test).length, group.length);
    const tops = [1, 3, 5].map((top) => having(({ rank }) => rank <= top));
    return [
      name,
      String(group.length),
      ...tops,
      having(({ confirmed }) => confirmed !== 'no'),
      having(({ confirmed }) => confirmed === 'wrongly'),
    ];
  };
  const packages = [...new Set(measured.map((each) => each.package))];
  printTable(
    ['Cases', 'Count', 'Top 1', 'Top 3', 'Top 5', 'Confirmed', 'Wrongly'],
    [
      ...packages.map((name) =>
        row(
          name,
          measured.filter((each) => each.package === name),
        ),
      ),
      row(
        'Failed assertions',
        measured.filter(({ assertion }) => assertion),
      ),
      row(
        'Other errors',
        measured.filter(({ assertion }) => !assertion),
      ),
      row('All', measured),
    ].filter(([, count]) => count !== '0'),
  );
  const confidences = measured.map(({ report }) => report.confidence);
  const correlation = spearman(
    confidences,
    measured.map(({ rank }) => 1 / rank),
  );
  console.log(
    `Confidence: mean ${mean(confidences).toFixed(2)}, Spearman with reciprocal rank ${correlation.toFixed(2)}.`,
  );
  console.log(
    `The test was wrongly doubted in ${measured.filter(({ report }) => report.testLooksWrong).length} cases.`,
  );
}

function printSpeed(measured: Measurement[], timing: boolean): void {
  const seconds = (pick: (each: Measurement) => number) => `${median(measured.map(pick)).toFixed(1)} s`;
  console.log(
    `Medians: first ranking ${seconds((each) => each.firstSeconds)}, finished report ${seconds((each) => each.seconds)}.`,
  );
  console.log(
    `The engine's memory peaked at ${Math.round(Math.max(...measured.map(({ megabytes }) => megabytes)))} MB.`,
  );
  if (!timing) return;
  const inTime = measured.filter(({ firstSeconds, plainSeconds }) => firstSeconds <= 2 * plainSeconds + 1).length;
  const ratio = median(measured.map(({ firstSeconds, plainSeconds }) => firstSeconds / plainSeconds));
  console.log(
    `A plain run of the test's file takes ${seconds((each) => each.plainSeconds)}, and the first ranking ${ratio.toFixed(2)} times that.`,
  );
  console.log(`The first ranking came within twice the plain run plus 1 s in ${share(inTime, measured.length)} cases.`);
}
