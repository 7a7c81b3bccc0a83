import { Command } from 'commander';
import {
  classFrequencies,
  defaultWeights,
  predictValues,
  readValueWeights,
} from '../../engine/experiments/inputs/prediction/predict-values';
import { useKinds } from '../../engine/experiments/inputs/prediction/value-site';
import { median } from '../common/statistics';
import { printTable } from '../common/table';
import { accuracyCells, accuracyHeader } from './accuracy';
import { type CorpusName, corpora, languageOption } from './record-corpus';
import { asFragment, Census, isObvious, type RecordedSite, readRecordedSites } from './recorded-sites';

const batchSize = 100;

export const valuesCommand = new Command('values')
  .description('Measure the value predictor on projects that it was not trained on.')
  .option('--data <path>', 'recorded sites: a folder, or one JSON Lines file (plain or gzip)')
  .addOption(languageOption())
  .action(async ({ data, language }: { data?: string; language: CorpusName }) => {
    const { record, weights } = corpora[language];
    const loading = milliseconds(() => classFrequencies('variable', weights));
    const sites = await readUnseenSites(data ?? (await record('measured')), weights);
    const batches = Array.from({ length: Math.min(50, Math.ceil(sites.length / batchSize)) }, (_, i) =>
      milliseconds(() => predictValues(sites.slice(i * batchSize, (i + 1) * batchSize), weights)),
    );
    printAccuracy(sites, weights);
    const [load, first, later] = [loading, batches[0] ?? 0, median(batches)].map((time) => time.toFixed(1));
    console.log(`Loading took ${load} ms, the first ${batchSize} sites ${first} ms, and a median batch ${later} ms.`);
  });

async function readUnseenSites(path: string, weights: string): Promise<RecordedSite[]> {
  const fittedOn = new Set(readValueWeights(weights).fittedOn);
  const [seen, unseen] = [new Census(), new Census()];
  const sites: RecordedSite[] = [];
  for await (const site of readRecordedSites(path)) {
    (fittedOn.has(site.project) ? seen : unseen).count(site);
    if (!fittedOn.has(site.project)) sites.push(site);
  }
  if (seen.projects.size > 0) console.log(`Left out ${seen}, which the weights were trained or validated on.`);
  if (sites.length === 0)
    throw new Error(`${path} has no site of a project that is new to the weights. Give other data.`);
  console.log(`Measured on ${unseen}.\n`);
  return sites;
}

function printAccuracy(sites: readonly RecordedSite[], weights: string): void {
  const predict = (some: readonly RecordedSite[], by = weights) => {
    const distributions = predictValues(some, by);
    return some.map((site, i) => ({ ...site, distribution: distributions[i] ?? [] }));
  };
  const predicted = predict(sites);
  const hard = predicted.filter((site) => !isObvious(site));
  const projects = [...new Set(sites.map(({ project }) => project))];
  const variants: [string, typeof predicted][] =
    weights === defaultWeights
      ? [
          ['Without callees, self and cls', hard],
          ['The same, seeing only the function body', predict(hard.map(asFragment))],
        ]
      : [["All uses, with Python's weights", predict(sites, defaultWeights)]];
  const groups: [string, typeof predicted][] = [
    ['All uses', predicted],
    ...useKinds.map((kind): [string, typeof predicted] => [kind, predicted.filter((site) => site.kind === kind)]),
    ['First use of each site', predicted.map((site) => ({ ...site, classes: site.classes.slice(0, 1) }))],
    ...variants,
    ...projects.map((name): [string, typeof predicted] => [name, predicted.filter((site) => site.project === name)]),
  ];
  const byFrequency = (group: typeof predicted) =>
    group.map(({ kind, classes }) => ({ classes, distribution: classFrequencies(kind, weights) }));
  const rows = groups.map(([label, group]) => {
    const baseline = accuracyCells(byFrequency(group));
    return [label, ...accuracyCells(group).map((cell, i) => (i === 0 ? cell : `${cell} (${baseline[i]})`))];
  });
  printTable(['Network (frequency baseline)', ...accuracyHeader], rows);
}

function milliseconds(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}
