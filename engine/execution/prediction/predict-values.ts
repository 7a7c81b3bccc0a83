import { readFileSync } from 'node:fs';
import { parseWeightFile, type WeightFile } from '../../learned/weight-file';
import { shippedPath } from '../../workspace/paths';
import { siteFeatures } from './site-features';
import { valueClasses } from './value-classes';
import { classDistribution, readNetwork, type ValueNetwork } from './value-network';
import { type UseKind, useKinds, type ValueSite } from './value-site';

export type { UseKind, ValueSite };

/** For each site, a distribution over `valueClasses`. */
export function predictValues(sites: readonly ValueSite[]): number[][] {
  return sites.map((site) => classDistribution(shippedNetwork(), siteFeatures(site)));
}

/** How often each of `valueClasses` occurred in this kind of use in the training data. */
export function classFrequencies(kind: UseKind): number[] {
  const start = useKinds.indexOf(kind) * valueClasses.length;
  return Array.from(shippedNetwork().frequencies.values.subarray(start, start + valueClasses.length));
}

export const valueWeightsPath = (): string => shippedPath('engine', 'learned', 'weights', 'values.json');

export function readValueWeights(): WeightFile {
  const path = valueWeightsPath();
  try {
    return parseWeightFile(JSON.parse(readFileSync(path, 'utf8')));
  } catch (cause) {
    throw new Error(`Inquest cannot read its value predictor from ${path}. Install Inquest again.`, { cause });
  }
}

let network: ValueNetwork | undefined;

/** The weights are too large to bundle, and most commands never need them. */
function shippedNetwork(): ValueNetwork {
  network ??= readNetwork(readValueWeights());
  return network;
}
