import { valueClasses } from './value-classes';
import type { UseKind, ValueSite } from './value-site';

export type { UseKind, ValueSite };

/** For each site, a distribution over `valueClasses`. */
export function predictValues(sites: readonly ValueSite[]): number[][] {
  return sites.map(({ kind }) => classFrequencies(kind));
}

/** How often each of `valueClasses` occurs in this kind of use. It is uniform until there are weights. */
export function classFrequencies(_kind: UseKind): number[] {
  return valueClasses.map(() => 1 / valueClasses.length);
}
