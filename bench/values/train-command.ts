import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { valueWeightsPath } from '../../engine/experiments/inputs/prediction/predict-values';
import { siteFeatures } from '../../engine/experiments/inputs/prediction/site-features';
import { classDistribution, readNetwork, storeNetwork } from '../../engine/experiments/inputs/prediction/value-network';
import { printTable } from '../common/table';
import { accuracyCells, accuracyHeader, type Prediction } from './accuracy';
import { fitNetwork } from './fit-network';
import { type CorpusName, corpora, languageOption } from './record-corpus';
import { Census, readRecordedSites } from './recorded-sites';
import { buildTrainingSet } from './training-set';

interface Options {
  data?: string;
  validation?: string;
  out?: string;
  language: CorpusName;
}

export const trainValuesCommand = new Command('train-values')
  .description('Record the training packages if need be, fit the value predictor, and write the weights that ship.')
  .option('--data <path>', 'recorded sites to fit to: a folder, or one JSON Lines file (plain or gzip)')
  .option('--validation <path>', 'recorded sites of other projects, to judge the fit by')
  .addOption(languageOption())
  .option('--out <file>', 'write the weights here instead')
  .action(async (options: Options) => {
    const { record, weights } = corpora[options.language];
    const { data = await record('training'), validation = await record('validation') } = options;
    const { out = valueWeightsPath(weights) } = options;
    const training = await buildTrainingSet(readRecordedSites(data));
    console.error(`Fitting ${training.rows.size} features to ${training.census}`);
    const file = storeNetwork(fitNetwork(training), [...training.census.projects]);

    const network = readNetwork(file);
    const census = new Census();
    const predictions: Prediction[] = [];
    for await (const site of readRecordedSites(validation)) {
      if (training.census.projects.has(site.project)) continue;
      census.count(site);
      predictions.push({ distribution: classDistribution(network, siteFeatures(site)), classes: site.classes });
    }
    // The design was chosen on the validation projects, so the benchmark must refuse them too.
    const fittedOn = [...file.fittedOn, ...census.projects].sort();
    writeFileSync(out, `${JSON.stringify({ ...file, fittedOn })}\n`);
    console.log(`Fitted to ${training.census}, validated on ${census}, and wrote ${out}.\n`);
    printTable(['', ...accuracyHeader], [['Validation', ...accuracyCells(predictions)]]);
  });
