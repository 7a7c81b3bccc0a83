import { type Application, fits, type Input } from '../../languages/call-inputs';

/** One step towards something that is easier to read. */
export interface Simplification<T> {
  /** The same for the same step from any state, so that one which failed is not tried again. */
  name: string;
  to: T;
}

export interface Shrinking<State, Candidate> {
  /** The boldest first. */
  simplify(state: State): Simplification<Candidate>[];
  /** For each candidate, the state that it leads to, if that still shows what the first did. */
  attempt(candidates: Candidate[]): Promise<(State | undefined)[]>;
  mostRuns: number;
  /** How many are tried at once. Default: 1. */
  batch?: number;
}

/** Takes one simplification after another, for as long as one still shows the same. */
export async function shrink<State, Candidate>(start: State, shrinking: Shrinking<State, Candidate>): Promise<State> {
  const { simplify, attempt, mostRuns, batch = 1 } = shrinking;
  const tried = new Set<string>();
  let best = start;
  let open = simplify(best);
  for (let runs = 0; runs < mostRuns; ) {
    const next = open.filter(({ name }) => !tried.has(name)).slice(0, batch);
    if (next.length === 0) break;
    runs += next.length;
    const states = await attempt(next.map(({ to }) => to));
    const first = states.findIndex(Boolean);
    for (const [at, { name }] of next.entries()) if (!states[at] || at === first) tried.add(name);
    const reached = states[first];
    if (reached) [best, open] = [reached, simplify(reached)];
  }
  return best;
}

/** A reader takes 0 and empty text for the cause of what they see, so these stay only where they are. */
const sizeOfBlank = 4;

/** Orders inputs by how much there is to read, and to wonder at, in them. */
export function sizeOf(input: Input | null): number {
  switch (input?.kind) {
    case 'integer':
    case 'real': {
      const { value } = input;
      if (value === 0 || !Number.isFinite(value)) return sizeOfBlank;
      return Math.log2(1 + Math.abs(value)) + (value < 0 ? sizeOfBlank : 0) + (value % 1 ? 1 : 0);
    }
    case 'text':
    case 'bytes':
      return input.value ? input.value.length + input.value.replaceAll('a', '').length / 100 : sizeOfBlank;
    case 'sequence':
      return sum(input.items.map((item) => 2 + sizeOf(item)));
    case 'mapping':
      return sum(input.entries.flat().map((item) => 2 + sizeOf(item)));
    case 'made':
      return sum([input, ...input.steps].map((each) => 4 + sum(each.arguments.map((item) => 1 + sizeOf(item)))));
    default:
      return 0;
  }
}

/** The inputs that are one step simpler, the simplest first. */
export function simplerThan(input: Input | null): Input[] {
  const size = sizeOf(input);
  const sized = neighboursOf(input).map((each) => ({ each, size: sizeOf(each) }));
  const distinct = new Map(sized.map((entry) => [JSON.stringify(entry.each), entry]));
  return [...distinct.values()]
    .filter((entry) => entry.size < size)
    .sort((a, b) => a.size - b.size)
    .map(({ each }) => each);
}

function neighboursOf(input: Input | null): Input[] {
  switch (input?.kind) {
    case 'integer':
    case 'real': {
      const { value } = input;
      const values = [1, 2, 0, -1, Math.abs(value), Math.trunc(value / 2), Math.trunc(value), value - Math.sign(value)];
      return Number.isFinite(value) ? values.map((each) => ({ ...input, value: each || 0 })) : [];
    }
    case 'text':
    case 'bytes': {
      const shorter = shortened([...input.value]).map((letters) => letters.join(''));
      return ['a', ...shorter.filter(Boolean)].map((value) => ({ ...input, value }));
    }
    case 'sequence': {
      const isFixed = /\d$/.test(input.form);
      const lists = [...(isFixed ? [] : shortened(input.items)), ...withOneSimpler(input.items)];
      return lists.map((items) => ({ ...input, items }));
    }
    case 'mapping':
      return shortened(input.entries).map((entries) => ({ ...input, entries }));
    case 'made':
      return [
        ...shortened(input.steps).map((steps) => ({ ...input, steps })),
        ...simplerCalls(input).map((each) => ({ ...input, ...each })),
        ...input.steps.flatMap((step, at) =>
          simplerCalls(step).map((each) => ({ ...input, steps: input.steps.with(at, each) })),
        ),
      ];
    default:
      return [];
  }
}

/** An argument stays within its type, which may be a constant or a list of constants. */
const simplerCalls = ({ maker, arguments: inputs }: Application): Application[] =>
  inputs.flatMap((input, at) =>
    simplerThan(input)
      .filter((each) => fits(each, maker.parameters[at]?.type ?? { kind: 'any' }))
      .map((each) => ({ maker, arguments: inputs.with(at, each) })),
  );

const withOneSimpler = (items: Input[]): Input[][] =>
  items.slice(0, 4).flatMap((item, at) => simplerThan(item).map((each) => items.with(at, each)));

function shortened<T>(items: T[]): T[][] {
  const half = Math.floor(items.length / 2);
  const dropped = items.slice(0, 12).map((_, at) => items.toSpliced(at, 1));
  return items.length === 0 ? [] : [[], items.slice(0, half), items.slice(half), items.slice(0, -1), ...dropped];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
