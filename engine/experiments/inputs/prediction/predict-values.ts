import { readFileSync } from 'node:fs';
import { parseWeightFile, type WeightFile } from '../../../learned/weight-file';
import { shippedPath } from '../../../workspace/paths';
import { siteFeatures } from './site-features';
import { valueClasses } from './value-classes';
import { classDistribution, readNetwork, type ValueNetwork } from './value-network';
import { type UseKind, useKinds, type ValueSite } from './value-site';

export type { UseKind, ValueSite };

/** The weights that were fitted to Python. A language may name its own, as `Running.valueWeights`. */
export const defaultWeights = 'values';

/** For each site, a distribution over `valueClasses`. */
export function predictValues(sites: readonly ValueSite[], weights = defaultWeights): number[][] {
  return sites.map((site) => classDistribution(shippedNetwork(weights), siteFeatures(site)));
}

/** How often each of `valueClasses` occurred in this kind of use in the training data. */
export function classFrequencies(kind: UseKind, weights = defaultWeights): number[] {
  const start = useKinds.indexOf(kind) * valueClasses.length;
  return Array.from(shippedNetwork(weights).frequencies.values.subarray(start, start + valueClasses.length));
}

export const valueWeightsPath = (weights = defaultWeights): string =>
  shippedPath('engine', 'learned', 'weights', `${weights}.json`);

export function readValueWeights(weights = defaultWeights): WeightFile {
  const path = valueWeightsPath(weights);
  try {
    return parseWeightFile(JSON.parse(readFileSync(path, 'utf8')));
  } catch (cause) {
    throw new Error(`Inquest cannot read its value predictor from ${path}. Install Inquest again.`, { cause });
  }
}

const networks = new Map<string, ValueNetwork>();

/** The weights are too large to bundle, and most commands never need them. */
function shippedNetwork(weights: string): ValueNetwork {
  const network = networks.get(weights) ?? readNetwork(readValueWeights(weights));
  networks.set(weights, network);
  return network;
}
