import { readFileSync } from 'node:fs';
import { parseWeightFile, type WeightFile } from '../../../../learned/weight-file';
import { shippedPath } from '../../../../workspace/paths';
import type { Draft } from '../../grammar/parse-oracle';
import type { Question } from '../../grammar/scope';
import { keyword } from '../../grammar/tokens';
import type { Reading, Scorer } from '../scorer';
import { Describer } from './features';
import { fingerprintOf } from './fingerprint';
import { idiomsIn } from './idioms/idioms';
import { type Move, moves, type Progress, Reader } from './moves';
import { embed, isFamiliar, moveDistribution, type OracleNetwork, readOracleNetwork } from './network';
import { asRule, isVetoed } from './vetoes';

export const oracleWeightsPath = (): string => shippedPath('engine', 'learned', 'weights', 'oracles.json');
const readOracleWeights = (): WeightFile => parseWeightFile(JSON.parse(readFileSync(oracleWeightsPath(), 'utf8')));

/** The first look at a sentence only has to spare the work of reading those that plainly hold nothing. */
const leastPromise = 0.02;
const leastConfidence = 0.55;
const leastPath = 0.03;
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

/** One way to read a sentence, as far as it has got. */
interface Path {
  progress: Progress;
  moves: Move[];
  probability: number;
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

  read(question: Question): Reading[] {
    const rule = asRule(question);
    if (rule) {
      const { drafts, confidence } = this.conditionsIn(rule);
      const required = drafts.filter(({ oracle }) => oracle?.kind === 'pre');
      return required.map(({ tokens }) => ({ tokens: [keyword('unless'), ...tokens], confidence }));
    }
    const promised = idiomsIn(question).map((tokens) => ({ tokens }));
    // Where a set phrase has been found, the network would only read a part of it.
    const isOpen = (draft: Draft) =>
      promised.length === 0 || draft.oracle?.kind !== 'post' || draft.oracle.consequent.node === 'not';
    const { drafts, confidence } = this.conditionsIn(question);
    return [...drafts.filter(isOpen).map(({ tokens }) => ({ tokens, confidence })), ...promised];
  }

  /** Verdicts are kept, so that typing in one function does not read the whole file's comments again. */
  private conditionsIn(question: Question): { drafts: Draft[]; confidence?: number } {
    const key = fingerprintOf(question);
    const verdict = this.verdicts.get(key) ?? this.judge(question);
    if (this.verdicts.size >= mostVerdictsKept) this.verdicts.clear();
    this.verdicts.set(key, verdict);
    if (verdict.moves.length === 0) return { drafts: [] };
    const reader = new Reader(question);
    let progress: Progress | undefined = reader.start;
    for (const move of verdict.moves) progress &&= reader.apply(progress, move);
    const drafts = (progress?.finished ?? []).filter((draft) => !isVetoed(question, draft));
    return { drafts, confidence: verdict.confidence };
  }

  private judge(question: Question): Verdict {
    const reader = new Reader(question);
    const describer = new Describer(reader, (word) => this.network.words.has(word));
    const [promise = 0] = moveDistribution(this.network, embed(this.network, describer.sentence()));
    if (promise < leastPromise) return { moves: [], confidence: 0 };
    // Several paths often lead to one oracle, as "this queue" names the instance at either word.
    const verdicts = new Map<string, Verdict>();
    for (const { progress, moves: made, probability } of this.paths(reader, describer)) {
      const said = progress.finished
        .map(({ oracle }) => oracle && question.scope.notation.expression(oracle))
        .join('\n');
      const known = verdicts.get(said) ?? { moves: made, confidence: 0 };
      if (said !== '') verdicts.set(said, { ...known, confidence: Math.min(1, known.confidence + probability) });
    }
    const [best] = [...verdicts.values()].sort((a, b) => b.confidence - a.confidence);
    return best && best.confidence >= this.threshold ? best : { moves: [], confidence: 0 };
  }

  /** All the likely ways to the end of a sentence. The share of illegal moves is lost, as it tells of a misreading. */
  private *paths(reader: Reader, describer: Describer): Generator<Path> {
    const { network } = this;
    const places: number[][] = [];
    const open: Path[] = [{ progress: reader.start, moves: [], probability: 1 }];
    for (let path = open.pop(); path; path = open.pop()) {
      const from = path.progress;
      if (reader.isDone(from)) yield path;
      if (reader.isDone(from) || from.made.length >= mostMoves) continue;
      const place = places[from.at] ?? embed(network, describer.place(from.at));
      places[from.at] = place;
      const hidden = embed(network, describer.progress(from)).map((value, unit) => value + (place[unit] ?? 0));
      for (const [index, share] of moveDistribution(network, hidden).entries()) {
        const [move = 'refuse', probability] = [moves[index], path.probability * share];
        const isLikely = probability >= leastPath && isFamiliar(network, describer.precedents(from, move));
        const progress = isLikely && reader.apply(from, move);
        if (progress) open.push({ progress, moves: [...path.moves, move], probability });
      }
    }
  }
}
