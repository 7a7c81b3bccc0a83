import type { Candidate } from '../case-file';
import { byGroup, type Column, largest, mean } from './columns';

/**
 * Uses only the order of the Ochiai scores. Their scale depends on how much of the suite ran, and on the formula.
 * When all tie, as they do with no passing test, every column is constant and so has no effect.
 */
export function spectrumFeatures(candidates: readonly Candidate[]): Record<string, Column> {
  const places = new Map<number, { first: number; last: number }>();
  candidates
    .map(({ ochiai }) => ochiai)
    .sort((a, b) => b - a)
    .forEach((score, i) => {
      places.set(score, { first: places.get(score)?.first ?? i + 1, last: i + 1 });
    });
  const ranks = candidates.map(({ ochiai }) => {
    const { first = 1, last = 1 } = places.get(ochiai) ?? {};
    return (first + last) / 2;
  });
  const logRank = ranks.map((rank) => Math.log(candidates.length / rank));
  const percentile = ranks.map((rank) => 1 - rank / candidates.length);
  const files = candidates.map(({ location }) => location.file);
  return {
    spectrumLogRank: logRank,
    spectrumPercentile: percentile,
    spectrumFirst: ranks.map((rank) => 1 / rank),
    spectrumBestInFile: byGroup(files, logRank, largest),
    spectrumMeanInFile: byGroup(files, percentile, mean),
  };
}
