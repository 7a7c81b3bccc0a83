import { Random } from '../../../engine/experiments/inputs/random';
import { Describer, type Features } from '../../../engine/features/oracles/scorers/built-in/features';
import { type Move, moves } from '../../../engine/features/oracles/scorers/built-in/moves';
import type { OracleNetwork } from '../../../engine/features/oracles/scorers/built-in/network';
import { Descent } from '../../common/descent';
import type { Lesson } from './generate';

const settings = {
  width: 64,
  epochs: 6,
  plainShare: 0.25,
  embeddingRate: 0.04,
  outputRate: 0.006,
  hiddenDropout: 0,
  leastError: 0.002,
  contextDropout: 0.2,
  /** A rarer feature gets no row. */
  leastCount: 10,
};

/** The rows of one decision's features, of which the first `core` are never dropped. */
interface Example {
  rows: number[];
  core: number;
  move: number;
}

type Rows = Record<keyof Features, number[]>;

const signs = [...'()[],;:.<>=+-*/%&|^!•', '<=', '>=', '==', '!=', '&&', '||', '<<', '>>', '>>>', '..', "'s", 'xor'];

/** Turns lessons into examples, and gathers their features and precedents. */
export class Course {
  readonly examples: Example[] = [];
  readonly precedents = new Set<string>();
  readonly rows = new Map<string, number>();
  readonly counts: number[] = [];

  readonly words: Set<string>;

  constructor(words: Iterable<string>) {
    this.words = new Set([...words, ...signs]);
  }

  add({ reader, steps, holdsOracle }: Lesson): void {
    const describer = new Describer(reader, (word) => this.words.has(word));
    this.addExample(holdsOracle ? 'next' : 'refuse', this.rowsOf(describer.sentence()), { core: [], context: [] });
    const places: Rows[] = [];
    for (const { from, move } of steps) {
      const place = places[from.at] ?? this.rowsOf(describer.place(from.at));
      places[from.at] = place;
      this.addExample(move, place, this.rowsOf(describer.progress(from)));
      for (const each of holdsOracle ? describer.precedents(from, move) : []) this.precedents.add(each);
    }
  }

  private addExample(move: Move, a: Rows, b: Rows): void {
    const rows = a.core.concat(b.core, a.context, b.context);
    this.examples.push({ rows, core: a.core.length + b.core.length, move: moves.indexOf(move) });
  }

  private rowsOf({ core, context }: Features): Rows {
    return { core: core.map(this.rowOf), context: context.map(this.rowOf) };
  }

  private readonly rowOf = (feature: string): number => {
    const row = this.rows.get(feature) ?? this.rows.size;
    if (row === this.rows.size) this.rows.set(feature, row);
    this.counts[row] = (this.counts[row] ?? 0) + 1;
    return row;
  };
}

/** A new network, and the examples that it is to learn. */
export function prepare(course: Course): { network: OracleNetwork; examples: Example[] } {
  const random = new Random(0);
  const common = [...course.rows].filter(([, row]) => (course.counts[row] ?? 0) >= settings.leastCount);
  const renumbered = new Int32Array(course.rows.size).fill(-1);
  for (const [index, [, row]] of common.entries()) renumbered[row] = index;
  const examples = course.examples.map((example) => renumber(example, renumbered));
  const noise = (height: number, size: number) => ({
    shape: [height, settings.width],
    values: new Float64Array(height * settings.width).map(() => (2 * random.next() - 1) * size),
  });
  const rows = new Map(common.map(([feature], index) => [feature, index]));
  const bias = { shape: [moves.length], values: new Float64Array(moves.length) };
  const network = {
    words: new Set([...course.words].filter((word) => rows.has(`w0 ${word}`))),
    precedents: course.precedents,
    rows,
    embeddings: noise(rows.size, 0.02),
    output: { weight: noise(moves.length, 0.3), bias },
  };
  return { network, examples };
}

/** A row that is numbered -1 goes. */
function renumber({ rows, core, move }: Example, numbers: Int32Array): Example {
  const kept = (part: number[]) => part.map((row) => numbers[row] ?? -1).filter((row) => row >= 0);
  return { rows: kept(rows), core: kept(rows.slice(0, core)).length, move };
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
