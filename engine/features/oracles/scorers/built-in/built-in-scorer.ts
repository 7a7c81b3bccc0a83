import { readFileSync } from 'node:fs';
import { parseWeightFile, type WeightFile } from '../../../../learned/weight-file';
import { shippedPath } from '../../../../workspace/paths';
import type { Question } from '../../grammar/scope';
import type { Reading, Scorer } from '../scorer';
import { Describer } from './features';
import { fingerprintOf } from './fingerprint';
import { type Move, moves, type Progress, Reader } from './moves';
import { embed, moveDistribution, type OracleNetwork, readOracleNetwork } from './network';
import { isVetoed } from './vetoes';

export const oracleWeightsPath = (): string => shippedPath('engine', 'learned', 'weights', 'oracles.json');
export const readOracleWeights = (): WeightFile =>
  parseWeightFile(JSON.parse(readFileSync(oracleWeightsPath(), 'utf8')));

/** The first look at a sentence only has to spare the work of reading those that plainly hold nothing. */
const leastPromise = 0.02;
const leastConfidence = 0.6;
const mostMoves = 60;
const mostVerdictsKept = 20_000;

let shipped: BuiltInScorer | undefined;

export function builtInScorer(): BuiltInScorer {
  shipped ??= new BuiltInScorer(readOracleNetwork(readOracleWeights()));
  return shipped;
}

/** It has no moves if the sentence gives no oracle. */
interface Verdict {
  moves: Move[];
  confidence: number;
}

export interface Choice {
  move: Move;
  probability: number;
  from: Progress;
  to: Progress;
}

/** A small network that reads a sentence word by word, and at each gives a token, moves on or gives up. */
export class BuiltInScorer implements Scorer {
  readonly name = 'built-in';
  readonly origin = 'predicted';
  private readonly verdicts = new Map<string, Verdict>();

  constructor(
    readonly network: OracleNetwork,
    private readonly threshold = leastConfidence,
  ) {}

  /** Verdicts are kept, so that typing in one function does not read the whole file's comments again. */
  read(question: Question): Reading[] {
    const key = fingerprintOf(question);
    const verdict = this.verdicts.get(key) ?? this.judge(question);
    if (this.verdicts.size >= mostVerdictsKept) this.verdicts.clear();
    this.verdicts.set(key, verdict);
    if (verdict.moves.length === 0) return [];
    const reader = new Reader(question);
    let progress: Progress | undefined = reader.start;
    for (const move of verdict.moves) progress &&= reader.apply(progress, move);
    const drafts = (progress?.finished ?? []).filter((draft) => !isVetoed(question, draft));
    return drafts.map(({ tokens }) => ({ tokens, confidence: verdict.confidence }));
  }

  private judge(question: Question): Verdict {
    const reader = new Reader(question);
    const describer = new Describer(reader, (word) => this.network.words.has(word));
    const [promise = 0] = moveDistribution(this.network, embed(this.network, describer.sentence()));
    const choices = promise < leastPromise ? [] : this.choices(reader, describer);
    const confidence = choices.reduce((product, { probability }) => product * probability, 1);
    const isFound = confidence >= this.threshold && choices.at(-1)?.to.finished.length;
    return { moves: isFound ? choices.map(({ move }) => move) : [], confidence };
  }

  /** Takes the likeliest legal move at each step. The share of the illegal ones is lost, as it tells of a misreading. */
  choices(reader: Reader, describer: Describer): Choice[] {
    const { network } = this;
    const choices: Choice[] = [];
    const places: number[][] = [];
    for (let from = reader.start; !reader.isDone(from); ) {
      const place = places[from.at] ?? embed(network, describer.place(from.at));
      places[from.at] = place;
      const hidden = embed(network, describer.progress(from)).map((value, unit) => value + (place[unit] ?? 0));
      const probabilities = moveDistribution(network, hidden);
      let to: Progress | undefined;
      while (!to) {
        const probability = Math.max(...probabilities);
        const best = probabilities.indexOf(probability);
        const move = (from.made.length < mostMoves && moves[best]) || 'refuse';
        const isFamiliar = describer.precedents(from, move).every((each) => network.precedents.has(each));
        to = isFamiliar ? reader.apply(from, move) : undefined;
        if (to) choices.push({ move, probability, from, to });
        probabilities[best] = -1;
      }
      from = to;
    }
    return choices;
  }
}
