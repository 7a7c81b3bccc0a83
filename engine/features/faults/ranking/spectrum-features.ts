import type { Candidate } from '../case-file';
import { byGroup, type Column, largest } from './columns';
import { addTo } from './source-index';

/**
 * Uses only the order of the Ochiai scores. Their scale depends on how much of the suite ran, and on the formula.
 * When all tie, as they do with no passing test, these columns tell nothing apart but the sizes of files.
 */
export function spectrumFeatures(candidates: readonly Candidate[]): Record<string, Column> {
  const scores = candidates.map(({ ochiai }) => ochiai);
  const files = candidates.map(({ location }) => location.file);
  const places = placesOf(scores);
  const ranks = scores.map((score) => places.get(score) ?? 1);
  const logRank = ranks.map((rank) => Math.log(candidates.length / rank));
  const scoresByFile = new Map<string, number[]>();
  for (const { location, ochiai } of candidates) addTo(scoresByFile, location.file, ochiai);
  const placesByFile = new Map([...scoresByFile].map(([file, own]) => [file, placesOf(own)]));
  return {
    spectrumLogRank: logRank,
    spectrumPercentile: ranks.map((rank) => 1 - rank / candidates.length),
    spectrumFirst: ranks.map((rank) => 1 / rank),
    spectrumBestInFile: byGroup(files, logRank, largest),
    spectrumWithinFile: candidates.map(
      ({ location, ochiai }) => -Math.log(placesByFile.get(location.file)?.get(ochiai) ?? 1),
    ),
  };
}

/** The rank of each score, from 1 for the highest. Tied scores share their mean rank. */
function placesOf(scores: readonly number[]): Map<number, number> {
  const places = new Map<number, number>();
  for (const [i, score] of scores.toSorted((a, b) => b - a).entries()) {
    // Each further member of a tie moves its mean down by a half.
    places.set(score, (places.get(score) ?? i + 0.5) + 0.5);
  }
  return places;
}
