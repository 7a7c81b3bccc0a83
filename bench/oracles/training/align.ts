import { Describer } from '../../../engine/features/oracles/scorers/built-in/features';
import { type Move, moves, type Progress, Reader } from '../../../engine/features/oracles/scorers/built-in/moves';
import { embed, moveDistribution, type OracleNetwork } from '../../../engine/features/oracles/scorers/built-in/network';
import type { Judge } from '../meaning';
import type { Lesson } from './generate';
import { agrees, type Pair } from './mine';

interface Path {
  progress: Progress;
  steps: Lesson['steps'];
  /** The negative logarithm of its probability. */
  cost: number;
}

/** A costlier path agrees with the code by chance, and not by what its words say. */
const mostCost = 11;
const mostPaths = 600;
/**
 * Code and comment often differ, as "if n is zero" does from `n <= 0`. So against the network's own judgement, the code
 * may teach only which words name a thing, and which new words change nothing.
 */
const leastShare = 0.3;
const naming = new Set<Move>(['name', 'either', 'both', 'member', 'own-member', 'member-of', 'this']);

/** The likeliest way to read a real sentence so that it says what the function's guards do, if there is a likely one. */
export function align(pair: Pair, network: OracleNetwork, judge: Judge): Lesson | undefined {
  const reader = new Reader(pair.question);
  const describer = new Describer(reader, (word) => network.words.has(word));
  const open: Path[] = [{ progress: reader.start, steps: [], cost: 0 }];
  for (let tried = 0; tried < mostPaths; tried++) {
    const path = open.sort((a, b) => b.cost - a.cost).pop();
    if (!path) break;
    const { progress: from, steps } = path;
    if (reader.isDone(from)) return { reader, steps, holdsOracle: true };
    const place = embed(network, describer.place(from.at));
    const hidden = embed(network, describer.progress(from)).map((value, unit) => value + (place[unit] ?? 0));
    for (const [index, probability] of moveDistribution(network, hidden).entries()) {
      const [move, cost] = [moves[index] as Move, path.cost - Math.log(probability)];
      const progress = cost < mostCost && isFair(reader, from, move, probability, network) && reader.apply(from, move);
      const oracle = progress && move === 'end' ? progress.finished[0]?.oracle : undefined;
      const isWrong = oracle?.kind === 'throws' && !agrees(pair, oracle.condition, judge);
      if (progress && !isWrong) open.push({ progress, steps: [...steps, { from, move }], cost });
    }
  }
  return undefined;
}

function isFair(
  { phrases }: Reader,
  { at, finished }: Progress,
  move: Move,
  probability: number,
  { words }: OracleNetwork,
): boolean {
  if (move === 'refuse' || (finished.length > 0 && move !== 'next')) return false;
  const phrase = phrases[at];
  if (!phrase) return move !== 'next' || finished.length > 0;
  if (probability > leastShare) return true;
  return move === 'next' ? !words.has(phrase.plain) && phrase.label === '' : naming.has(move);
}
