import { join } from 'node:path';
import * as z from 'zod';
import { measure, mutantName, scopes, type Trial } from '../../../engine/features/clones/audit/measures';
import type { CloneWeights } from '../../../engine/features/clones/clone-weights';
import { learnedDetector } from '../../../engine/features/clones/detectors/built-in';
import type { CodeFunction } from '../../../engine/features/clones/detectors/detector';
import { autoSegments } from '../../../engine/features/clones/explaining/auto-segments';
import { inScope, mutatePair } from '../../../engine/features/clones/explaining/mutate-pair';
import { readJsonLines } from '../../common/json-lines';
import { printTable } from '../../common/table';
import { shown } from '../measure-pairs';
import { groupBy, type MinedPair, origins } from './mine-pairs';

/** A pair that was read, and model-labelled. */
export interface ReadPair extends Record<'a' | 'b', CodeFunction & { language: string }> {
  id: string;
  clone: boolean;
}

export type Halves = Record<'choosing' | 'measuring', ReadPair[]>;

const labelSchema = z.object({ id: z.string(), clone: z.boolean() });

/** One half is for choosing the measures and the cut. The other only measures: do not read the errors on it. */
export async function readHalves(pairs: readonly MinedPair[]): Promise<Halves> {
  const byId = new Map(pairs.map((pair) => [pair.id, pair]));
  const halves: Halves = { choosing: [], measuring: [] };
  for await (const { id, clone } of readJsonLines(join(import.meta.dirname, 'read-pairs.jsonl'), labelSchema)) {
    const pair = byId.get(id);
    if (!pair) throw new Error(`The labelled pair ${id} is no longer mined. Undo the change, or label the new pairs.`);
    halves[Number.parseInt(id.slice(-1), 16) % 2 === 0 ? 'choosing' : 'measuring'].push({ ...pair, clone });
  }
  return halves;
}

/** Of each origin: together about as many as the read pairs of one half. */
const mostUnread = 100;

/**
 * What the cut is set on. Most read pairs share a name, but users compare the functions of one project. So look-alikes
 * and edited functions are added, whose origin proved right in all but one of the 90 that were read.
 */
export function pairsForCut(pairs: readonly MinedPair[], halves: Halves): ReadPair[] {
  const read = new Set(Object.values(halves).flatMap((half) => half.map(({ id }) => id)));
  const unread = (['neighbours', 'releases'] as const).flatMap((origin) =>
    pairs
      .filter((pair) => pair.origin === origin && !read.has(pair.id))
      .sort((a, b) => (a.id < b.id ? -1 : 1))
      .slice(0, mostUnread),
  );
  return [...halves.choosing, ...unread.map((pair) => ({ ...pair, clone: origins[pair.origin] }))];
}

/** The audit's own measures, for each language. The segments are Inquest's. */
export async function printAudit(title: string, pairs: readonly ReadPair[], weights: CloneWeights): Promise<void> {
  const trials: (Trial & { language: string })[] = [];
  for (const pair of pairs) trials.push({ ...(await trialOf(pair, weights)), language: pair.a.language });
  printTable(
    [title, 'Pairs', 'MCC', 'Balanced accuracy', 'Found clones that flip without their core similarities'],
    [...groupBy(trials, ({ language }) => language), trials].map((some) => {
      const { mcc, balancedAccuracy, ace } = measure(some);
      const name = some === trials ? 'All' : (some[0]?.language ?? '');
      const flips = `${ace.tp.core.flipped} of ${ace.tp.core.mutants}`;
      return [name, String(some.length), shown(mcc), shown(balancedAccuracy), flips];
    }),
  );
}

async function trialOf(pair: ReadPair, weights: CloneWeights): Promise<Trial> {
  const detector = learnedDetector(weights.pair);
  const segments = await autoSegments(pair, weights);
  const mutants: Trial['mutants'] = {};
  for (const scope of scopes) {
    const [judgement] = await detector.judge([await mutatePair(pair, inScope(segments, 'similarities', scope))]);
    mutants[mutantName('similarities', scope)] = judgement;
  }
  const [intact] = await detector.judge([pair]);
  return { id: pair.id, clone: pair.clone, weight: 1, hasPeoplesSegments: false, intact, mutants, rerun: undefined };
}
