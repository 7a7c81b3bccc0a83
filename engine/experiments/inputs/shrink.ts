import type { ValuePlan } from '../../languages/value-plans';

/** One step towards something that is easier to read. */
export interface Simplification<T> {
  /** The same for the same step from any state, so that one which failed is not tried again. */
  name: string;
  to: T;
}

interface Shrinking<State, Candidate> {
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

/** Orders numbers and texts by how much there is to read, and to wonder at, in them. */
export function sizeOf(plan: ValuePlan): number {
  if (plan.kind === 'str' || plan.kind === 'bytes')
    return plan.value ? plan.value.length + plan.value.replaceAll('a', '').length / 100 : sizeOfBlank;
  if (plan.kind !== 'int' && plan.kind !== 'float') return 0;
  const { value } = plan;
  return value === 0
    ? sizeOfBlank
    : Math.log2(1 + Math.abs(value)) + (value < 0 ? sizeOfBlank : 0) + (value % 1 ? 1 : 0);
}

/** The numbers or texts that are one step simpler, the simplest first. */
export const simplerThan = (plan: ValuePlan): ValuePlan[] => smallerAmong(neighboursOf(plan), plan, sizeOf);

/** The ways to keep fewer of a collection's parts, by their places, the boldest first. */
export function fewerThan(count: number): number[][] {
  const places = Array.from({ length: count }, (_, at) => at);
  return smallerAmong(shortened(places), places, ({ length }) => length);
}

function smallerAmong<T>(candidates: T[], than: T, size: (each: T) => number): T[] {
  const distinct = new Map(candidates.map((each) => [JSON.stringify(each), each]));
  return [...distinct.values()].filter((each) => size(each) < size(than)).sort((a, b) => size(a) - size(b));
}

function neighboursOf(plan: ValuePlan): ValuePlan[] {
  if (plan.kind === 'int' || plan.kind === 'float') {
    const { value } = plan;
    const values = [1, 2, 0, -1, Math.abs(value), Math.trunc(value / 2), Math.trunc(value), value - Math.sign(value)];
    return values.map((each) => ({ ...plan, value: each || 0 }));
  }
  if (plan.kind !== 'str' && plan.kind !== 'bytes') return [];
  const shorter = shortened([...plan.value]).map((letters) => letters.join(''));
  return ['a', ...shorter.filter(Boolean)].map((value) => ({ ...plan, value }));
}

function shortened<T>(items: T[]): T[][] {
  const half = Math.floor(items.length / 2);
  const dropped = items.slice(0, 12).map((_, at) => items.toSpliced(at, 1));
  return items.length === 0 ? [] : [[], items.slice(0, half), items.slice(half), items.slice(0, -1), ...dropped];
}
