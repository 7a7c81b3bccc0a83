import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import * as z from 'zod';
import { causeWeightFile, closeWeightFile, liveWeightFile } from '../../engine/features/faults/ranking/rank-live';
import { shippedPath } from '../../engine/workspace/paths';
import { settingsFileName } from '../../engine/workspace/settings-schema';
import { writeJsonLines } from '../common/json-lines';
import { mean, median, spearman, sum } from '../common/statistics';
import { printTable } from '../common/table';
import { applicationCases } from './application-cases';
import { caseSources } from './case-sources';
import { giveHistory } from './give-history';
import { type CaseSource, casesFolder, runScript } from './prepared-cases';
import { printTrust } from './print-trust';
import { type Measurement, measureCase } from './run-case';

interface Options {
  data?: string;
  applications?: boolean;
  language?: string;
  answers?: string;
  only?: string;
  budgets?: string;
  history?: boolean;
  every?: string;
  timing: boolean;
  peer: boolean;
}

const peerSchema = z.object({ top1: z.number(), top3: z.number(), seconds: z.number(), error: z.string().optional() });

export const regressionsCommand = new Command('regressions')
  .description('Explain real regressions live, with no model.')
  .option('--data <manifest>', "a manifest of one language's cases (default: those that ship)")
  .option('--applications', 'instead, everyday bugs in small applications')
  .addOption(new Option('--language <name>', "only this language's cases").choices(Object.keys(caseSources)))
  .option('--answers <file>', "write each case's measurements and report")
  .option('--only <pattern>', 'only the cases whose id matches')
  .option('--budgets <json>', 'time budgets as in inquest.json, for a machine too busy for the defaults')
  .option('--history', 'commit each fault some commits back, among other changes (default: no git history)')
  .option('--every <number>', 'only every nth case, for a quick sample')
  .option('--no-timing', "leave out the plain runs of the tests' files")
  .option('--no-peer', 'leave out FauxPy')
  .action(async (options: Options) => {
    execFileSync(process.execPath, [shippedPath('scripts', 'build.mjs')], { stdio: 'inherit' });
    const { applications, data, answers, only = '', budgets, timing, peer } = options;
    const chosen = applications ? undefined : data ? languageOf(data) : options.language;
    if (chosen && !caseSources[chosen]) throw new Error(`Cases in ${chosen} cannot be laid out.`);
    const all: Measurement[] = [];
    const sources: [string, CaseSource][] = applications
      ? [['applications', applicationCases]]
      : Object.entries(caseSources).filter(([name]) => !chosen || name === chosen);
    for (const [language, source] of sources) {
      const manifest = data ?? join(casesFolder, `${language}.jsonl`);
      const first = all.length;
      let [matches, commitsNamed] = [0, 0];
      const wanted = (id: string) => new RegExp(only).test(id) && matches++ % Number(options.every ?? 1) === 0;
      for (const regression of await source(manifest, wanted)) {
        const leave = await regression.enter?.(timing);
        const history = options.history ? await giveHistory(regression) : undefined;
        if (budgets) writeFileSync(join(regression.root, settingsFileName), `{"budgets": ${budgets}}`);
        const result = await measureCase(regression, timing).finally(history?.remove).finally(leave);
        if (history && result.report.introducedBy === history.culprit) commitsNamed++;
        if (budgets) rmSync(join(regression.root, settingsFileName));
        all.push(result);
        console.error(
          `${result.id}: rank ${result.rank}, confirmed ${result.confirmed}, ${result.seconds.toFixed(1)} s`,
        );
        if (answers) writeJsonLines(answers, all);
      }
      const measured = all.slice(first);
      if (measured.length === 0) continue;
      console.log(`\nRegressions in ${language}\n`);
      const fitted = [liveWeightFile, closeWeightFile, causeWeightFile]
        .flatMap(({ fittedOn }) => fittedOn)
        .filter((name) => measured.some((each) => each.package === name));
      if (fitted.length > 0) console.log(`These are not results: the weights were fitted to ${fitted.join(', ')}.\n`);
      printAccuracy(measured);
      if (options.history) console.log(`The commit was named in ${share(commitsNamed, measured.length)} cases.`);
      printTrust(measured);
      printSpeed(measured, timing);
      if (peer && language === 'python') printPeer(manifest, measured);
    }
  });

const languageOf = (manifest: string) =>
  z.object({ language: z.string() }).parse(JSON.parse(readFileSync(manifest, 'utf8').split('\n')[0] ?? '')).language;

function printPeer(manifest: string, measured: Measurement[]): void {
  const ids = measured.map(({ id }) => id);
  const rows = runScript('fauxpy_peer.py', manifest, ids, peerSchema);
  const [top1, top3] = (['top1', 'top3'] as const).map((top) => share(sum(rows.map((row) => row[top])), rows.length));
  const seconds = median(rows.map((row) => row.seconds));
  const ratio = median(measured.map((each) => each.seconds)) / seconds;
  console.log(`FauxPy (Ochiai): top 1 ${top1}, top 3 ${top3}, failed on ${rows.filter(({ error }) => error).length}.`);
  console.log(
    `Its median time is ${seconds.toFixed(1)} s; Inquest's finished report takes ${ratio.toFixed(1)} times that.`,
  );
}

/** Ties are broken at random, so a case counts by its chance of coming within the top. */
const ochiaiChance = ({ ochiai: { above, tied } }: Measurement, top: number) =>
  Math.max(0, Math.min(1, (top - above) / tied));

const share = (count: number, total: number) => `${Number(count.toFixed(1))} (${Math.round((100 * count) / total)}%)`;

function printAccuracy(measured: Measurement[]): void {
  const row = (name: string, group: Measurement[]) => {
    const having = (test: (each: Measurement) => boolean) => share(group.filter(test).length, group.length);
    const tops = [1, 3, 5].map((top) => having(({ rank }) => rank <= top));
    return [
      name,
      String(group.length),
      ...tops,
      ...[1, 3].map((top) => share(sum(group.map((each) => ochiaiChance(each, top))), group.length)),
      having(({ confirmed }) => confirmed !== 'no'),
      having(({ confirmed }) => confirmed === 'wrongly'),
    ];
  };
  const packages = [...new Set(measured.map((each) => each.package))];
  printTable(
    ['Cases', 'Count', 'Top 1', 'Top 3', 'Top 5', 'Ochiai top 1', 'Ochiai top 3', 'Confirmed', 'Wrongly'],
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
  console.log(`The finished report takes a median of ${seconds((each) => each.processorSeconds)} of processor time.`);
  console.log(
    `The engine's memory peaked at ${Math.round(Math.max(...measured.map(({ megabytes }) => megabytes)))} MB.`,
  );
  if (!timing) return;
  const inTime = measured.filter(({ firstSeconds, plainSeconds }) => firstSeconds <= 2 * plainSeconds + 1).length;
  const ratio = median(measured.map(({ firstSeconds, plainSeconds }) => firstSeconds / plainSeconds));
  console.log(
    `A plain run of the test's file takes ${seconds((each) => each.plainSeconds)}, and the first ranking ${ratio.toFixed(2)} times that.`,
  );
  const finished = measured.filter((each) => each.seconds <= 2 * each.plainSeconds + 3).length;
  console.log(
    `The report was finished within twice the plain run plus 3 s in ${share(finished, measured.length)} cases.`,
  );
  console.log(`The first ranking came within twice the plain run plus 1 s in ${share(inTime, measured.length)} cases.`);
}
