import { type Application, fits, type Input } from '../../../languages/call-inputs';
import type { Call } from '../../../languages/contract-checks';
import type { CallLog, MadeCall } from './call-log';

const mostRounds = 12;
const mostCandidates = 40;

/** Orders inputs by how much there is to read in them. */
export function sizeOf(input: Input | null): number {
  switch (input?.kind) {
    case 'integer':
    case 'real': {
      const { value } = input;
      return Number.isFinite(value) ? Math.log2(1 + Math.abs(value)) + (value < 0 ? 0.1 : 0) + (value % 1 ? 1 : 0) : 1;
    }
    case 'text':
    case 'bytes':
      return input.value.length + input.value.replaceAll('a', '').length / 100;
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

export const sizeOfCall = (call: Call): number => sum(call.map(sizeOf));

/** Takes the smallest neighbour that still shows the same, until there is none. Only `places` change. */
export async function shrinkCall(
  log: CallLog,
  start: MadeCall,
  places: number[],
  shows: (made: MadeCall) => boolean,
): Promise<MadeCall> {
  let best = start;
  log.forgiveLosses();
  for (let round = 0; round < mostRounds; round++) {
    const { call } = best;
    const candidates = places
      .flatMap((at) => smallerThan(call[at] ?? null).map((input) => call.with(at, input)))
      .filter((each) => sizeOfCall(each) < sizeOfCall(call))
      .sort((a, b) => sizeOfCall(a) - sizeOfCall(b));
    const smaller = (await log.make(candidates.slice(0, mostCandidates))).find(shows);
    if (!smaller) break;
    best = smaller;
  }
  return best;
}

function smallerThan(input: Input | null): Input[] {
  switch (input?.kind) {
    case 'integer':
    case 'real': {
      const { value } = input;
      const values = [0, 1, -1, 2, Math.trunc(value / 2), Math.trunc(value), value - Math.sign(value)];
      return Number.isFinite(value) ? values.map((each) => ({ ...input, value: each || 0 })) : [];
    }
    case 'text':
    case 'bytes': {
      const shorter = shortened([...input.value]).map((letters) => letters.join(''));
      return [...shorter, 'a'.repeat(input.value.length)].map((value) => ({ ...input, value }));
    }
    case 'sequence': {
      const isFixed = /\d$/.test(input.form);
      return [...(isFixed ? [] : shortened(input.items)), ...withOneSmaller(input.items)].map((items) => ({
        ...input,
        items,
      }));
    }
    case 'mapping':
      return shortened(input.entries).map((entries) => ({ ...input, entries }));
    case 'made':
      return [
        ...shortened(input.steps).map((steps) => ({ ...input, steps })),
        ...simpler(input).map((each) => ({ ...input, ...each })),
        ...input.steps.flatMap((step, at) =>
          simpler(step).map((each) => ({ ...input, steps: input.steps.with(at, each) })),
        ),
      ];
    default:
      return [];
  }
}

/** An argument stays within its type, which may be a constant or a list of constants. */
const simpler = ({ maker, arguments: inputs }: Application): Application[] =>
  inputs.flatMap((input, at) =>
    smallerThan(input)
      .filter((each) => fits(each, maker.parameters[at]?.type ?? { kind: 'any' }))
      .map((each) => ({ maker, arguments: inputs.with(at, each) })),
  );

const withOneSmaller = (items: Input[]): Input[][] =>
  items.slice(0, 4).flatMap((item, at) => smallerThan(item).map((each) => items.with(at, each)));

function shortened<T>(items: T[]): T[][] {
  const half = Math.floor(items.length / 2);
  const dropped = items.slice(0, 5).map((_, at) => items.toSpliced(at, 1));
  return items.length === 0 ? [] : [[], items.slice(0, half), items.slice(half), items.slice(0, -1), ...dropped];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
