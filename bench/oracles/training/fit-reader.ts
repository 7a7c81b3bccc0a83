import { Random } from '../../../engine/execution/random';
import { Describer, type Features } from '../../../engine/features/oracles/scorers/built-in/features';
import { type Move, moves } from '../../../engine/features/oracles/scorers/built-in/moves';
import type { OracleNetwork } from '../../../engine/features/oracles/scorers/built-in/network';
import { Descent } from '../../common/descent';
import { generateLesson, type Lesson } from './generate';
import { Templates } from './templates';

export const settings = {
  width: 48,
  epochs: 5,
  plainShare: 0.25,
  embeddingRate: 0.04,
  outputRate: 0.006,
  hiddenDropout: 0,
  leastError: 0.002,
  contextDropout: 0.2,
  /** A rarer feature gets no row. */
  leastCount: 8,
};

/** The rows of one decision's features, of which the first `core` are never dropped. */
export interface Example {
  rows: Int32Array;
  core: number;
  move: number;
}

const signs = [...'()[],;:.<>=+-*/%&|^!•', '<=', '>=', '==', '!=', '&&', '||', '<<', '>>', '>>>', '..', "'s", 'xor'];

export function examplesOf(
  lesson: Lesson,
  words: Set<string>,
  rowOf: (feature: string) => number | undefined,
): Example[] {
  const describer = new Describer(lesson.reader, (word) => words.has(word));
  const known = (features: string[]) => features.map(rowOf).filter((row) => row !== undefined);
  const example = (move: Move, ...all: Features[]): Example => {
    const core = known(all.flatMap((each) => each.core));
    const rows = Int32Array.from([...core, ...known(all.flatMap((each) => each.context))]);
    return { rows, core: core.length, move: moves.indexOf(move) };
  };
  return [
    example(lesson.holdsOracle ? 'next' : 'refuse', describer.sentence()),
    ...lesson.steps.map(({ from, move }) => example(move, describer.place(from.at), describer.progress(from))),
  ];
}

/** A new network, and the examples from `count` generated sentences that it is to learn. */
export function prepare(count: number, seed = 0): { network: OracleNetwork; examples: Example[] } {
  const [templates, random] = [new Templates(), new Random(seed)];
  const words = new Set([...templates.words, ...signs]);
  const seen = new Map<string, number>();
  const counts: number[] = [];
  const rowOf = (feature: string): number => {
    const row = seen.get(feature) ?? seen.size;
    if (row === seen.size) seen.set(feature, row);
    counts[row] = (counts[row] ?? 0) + 1;
    return row;
  };
  const examples: Example[] = [];
  for (let made = 0; made < count; made++) {
    const lesson = generateLesson(templates, random);
    if (lesson) examples.push(...examplesOf(lesson, words, rowOf));
  }
  const common = [...seen].filter(([, row]) => (counts[row] ?? 0) >= settings.leastCount);
  const renumbered = new Int32Array(seen.size).fill(-1);
  for (const [index, [, row]] of common.entries()) renumbered[row] = index;
  for (const example of examples) {
    const rows = example.rows.map((row) => renumbered[row] ?? -1);
    example.core = rows.subarray(0, example.core).filter((row) => row >= 0).length;
    example.rows = rows.filter((row) => row >= 0);
  }
  const noise = (height: number, size: number) => ({
    shape: [height, settings.width],
    values: new Float64Array(height * settings.width).map(() => (2 * random.next() - 1) * size),
  });
  const rows = new Map(common.map(([feature], index) => [feature, index]));
  const output = {
    weight: noise(moves.length, 0.3),
    bias: { shape: [moves.length], values: new Float64Array(moves.length) },
  };
  const learned = new Set([...words].filter((word) => rows.has(`w0 ${word}`)));
  return { network: { words: learned, rows, embeddings: noise(rows.size, 0.02), output }, examples };
}

/** Changes the network in place. The same examples always give the same weights. */
export function fitReader(network: OracleNetwork, examples: Example[], epochs = settings.epochs, pace = 1): void {
  const random = new Random(1);
  const descent = new Descent(network, settings, () => random.next());
  const isPlain = new Uint8Array(examples.length);
  const total = epochs * examples.length;
  for (let step = 0; step < total; step++) {
    const chosen = random.below(examples.length);
    // Most decisions are soon plain, and are then looked at less often.
    if (isPlain[chosen] && random.next() > settings.plainShare) continue;
    const { rows, core, move } = examples[chosen] as Example;
    const kept: number[] = [];
    for (let index = 0; index < rows.length; index++) {
      if (index < core || random.next() >= settings.contextDropout) kept.push(rows[index] ?? 0);
    }
    isPlain[chosen] = descent.step(kept, 1, [move], pace * (1 - step / total)) ? 0 : 1;
  }
}
