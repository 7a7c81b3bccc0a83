import type { Application, Input, InputType, Maker, Place, Recipes } from '../../languages/call-inputs';
import type { Callee } from '../../languages/callees';
import type { ValueKind } from '../../languages/oracle-tree';
import type { Clues } from './condition-clues';
import type { Random } from './random';
import { lengthsNear, scalarsOf } from './scalars';

/** For each undeclared type that an input needed, the rank of the guess that it was built on. */
export type Guesses = Map<string, number>;

interface Draw {
  /** Names the place, down to a maker's parameter. */
  path: string;
  name: string;
  depth: number;
  /** The chance of a value other than the ordinary one. */
  daring: number;
  /** Moves the ordinary value on, so that the items of one container differ. */
  turn?: number;
}

const deepest = 3;
const longestSequence = 40;
const mostSteps = 12;
const text: InputType = { kind: 'text' };
const integer: InputType = { kind: 'integer', form: 'int' };
const strangers: InputType[] = [
  text,
  integer,
  { kind: 'real', form: 'float' },
  { kind: 'sequence', form: 'list', element: integer },
];
const countingName = /^(n|k|i|j)$|count|size|length|index|idx|width|digits|depth|times|limit|precision|start|end/i;

/** Builds inputs from types. An input is undefined where there is no way to make one. */
export class InputSource {
  /** What the latest inputs assumed. */
  guesses: Guesses = new Map();
  /** Once set, every input assumes the same. */
  settled: Guesses | undefined;
  private readonly ranked = new Map<string, InputType[]>();

  constructor(
    private readonly callee: Callee,
    private readonly clues: Clues,
    private readonly recipes: ReadonlyMap<string, Recipes>,
    /** Ranks the types for a name of which nothing is declared. */
    private readonly guess: (name: string, kinds: ValueKind[]) => InputType[],
    private readonly random: Random,
  ) {}

  /** Null for an optional place that no condition speaks of: another value might turn the documented behaviour off. */
  draw(at: number, daring: number): Input | null | undefined {
    const place = this.placeAt(at);
    if (place.optional && !this.clues.places[at]?.mentioned) return null;
    const input = this.build(this.typeOf(at), { path: String(at), name: place.name, depth: 0, daring });
    // What the docs promise for null can be checked even where nothing else can be made.
    return input ?? (place.nullable ? this.clues.places[at]?.absences[0] : undefined);
  }

  /** What to try in one place while the others stay as they are. */
  variations(at: number): Input[] {
    const [place, clues] = [this.placeAt(at), this.clues.places[at]];
    if (!clues || (place.optional && !clues.mentioned)) return [];
    const draw: Draw = { path: String(at), name: place.name, depth: 0, daring: 0 };
    const type = this.typeOf(at);
    const { enforcesTypes } = this.callee;
    const own = this.sweep(type, draw);
    const sequence = own.find((input) => input.kind === 'sequence' && input.items.length > 0);
    const [real] = own.flatMap((input) =>
      'form' in input && (input.kind === 'real' || input.form === 'number') ? [input.form ?? ''] : [],
    );
    const nothing: Input = { kind: 'null' };
    const mayHoldNull = clues.nullElement && sequence?.kind === 'sequence' && !/^[a-z]+\[]$/.test(sequence.form);
    return [
      ...(place.nullable || !enforcesTypes ? clues.absences : []),
      ...(mayHoldNull ? [[nothing], [...sequence.items, nothing]].map((items) => ({ ...sequence, items })) : []),
      ...(clues.nonFinite && real
        ? [NaN, Infinity, -Infinity].map((value): Input => ({ kind: 'real', form: real, value }))
        : []),
      ...(clues.typeTest && !enforcesTypes
        ? strangers.flatMap((each) => this.build(each, { ...draw, turn: 3 }) ?? [])
        : []),
      ...clues.equals
        .filter((other) => JSON.stringify(this.placeAt(other).type) === JSON.stringify(place.type))
        .map((other): Input => ({ kind: 'same', place: other })),
      ...own,
    ];
  }

  private placeAt(at: number): Place {
    const place = this.callee.places[at];
    if (!place) throw new Error(`There is no place ${at}.`);
    return place;
  }

  /** Where one type serves for all numbers, a count is still whole. */
  private typeOf(at: number): InputType {
    const { type, name } = this.placeAt(at);
    const isCount = this.clues.places[at]?.counts || countingName.test(name);
    return type.kind === 'real' && type.form === 'number' && isCount ? { kind: 'integer', form: 'number' } : type;
  }

  private sweep(declared: InputType, draw: Draw): Input[] {
    const type = this.resolved(declared, draw);
    const some = (count: number) =>
      Array.from({ length: count }, () => this.build(type, { ...draw, daring: 0.5 }) ?? []).flat();
    switch (type.kind) {
      case 'union':
        return type.options.flatMap((option) => this.sweep(option, draw));
      case 'any':
        return [text, integer].flatMap((option) => this.sweep(option, draw).slice(0, 4));
      case 'sequence':
      case 'mapping': {
        const lengths = [0, 1, 2, 3, ...lengthsNear(this.clues.lengths, longestSequence)];
        return [...lengths.flatMap((length) => this.container(type, draw, length) ?? []), ...some(6)];
      }
      case 'made': {
        const makers = this.recipes.get(type.name)?.makers ?? [];
        return [...makers.flatMap((maker) => this.made(type.name, draw, maker) ?? []), ...some(14)];
      }
      default:
        return scalarsOf(type, this.clues);
    }
  }

  private build(declared: InputType, draw: Draw): Input | undefined {
    const type = this.resolved(declared, draw);
    const isOrdinary = this.random.next() >= draw.daring;
    switch (type.kind) {
      case 'union': {
        const options = type.options.toSorted((a, b) => Number(a.kind === 'null') - Number(b.kind === 'null'));
        const option = isOrdinary ? options[0] : this.random.pick(options, ({ kind }) => (kind === 'null' ? 0.3 : 1));
        return option && this.build(option, draw);
      }
      case 'any':
        return this.build(isOrdinary || draw.depth > 0 ? text : integer, draw);
      case 'sequence':
      case 'mapping':
        return this.container(type, draw, isOrdinary ? 2 : this.random.below(5));
      case 'made': {
        const makers = this.recipes.get(type.name)?.makers ?? [];
        const first = isOrdinary ? undefined : this.random.pick(makers, (_, at) => 1 / (2 + at));
        for (const maker of first ? [first, ...makers] : makers) {
          const input = this.made(type.name, draw, maker);
          if (input) return input;
        }
        return undefined;
      }
      default: {
        const inputs = scalarsOf(type, this.clues);
        if (!isOrdinary) return this.random.pick(inputs, (_, at) => 1 / (6 + at));
        return shifted(inputs[0], type.kind === 'constant' ? 0 : (draw.turn ?? 0));
      }
    }
  }

  private resolved(type: InputType, { path, name, depth, daring }: Draw): InputType {
    if (type.kind !== 'unknown') return type;
    const kinds = depth === 0 ? (this.clues.places[Number(path)]?.kinds ?? []) : [];
    const ranked = this.ranked.get(path) ?? this.guess(name, kinds);
    this.ranked.set(path, ranked);
    const ranks = ranked.map((_, rank) => rank);
    const tried = () => (daring === 0 ? 0 : (this.random.pick(ranks, (rank) => 1 / (2 + rank)) ?? 0));
    const rank = this.settled ? (this.settled.get(path) ?? 0) : (this.guesses.get(path) ?? tried());
    this.guesses.set(path, rank);
    return ranked[rank] ?? text;
  }

  private container(
    type: Extract<InputType, { kind: 'sequence' | 'mapping' }>,
    draw: Draw,
    length: number,
  ): Input | undefined {
    const fixed = /\d+$/.exec(type.form)?.[0];
    const column = (of: InputType, label: string) =>
      Array.from({ length: fixed ? Number(fixed) : length }, (_, turn) =>
        this.build(of, { ...draw, path: `${draw.path}.${label}`, depth: draw.depth + 1, turn }),
      ).filter((input) => input !== undefined);
    if (type.kind === 'sequence') {
      const items = column(type.element, 'item');
      if (fixed && items.length !== Number(fixed)) return undefined;
      return { kind: 'sequence', form: type.form, items: type.unique ? withoutRepeats(items) : items };
    }
    const values = column(type.value, 'value');
    const entries = withoutRepeats(column(type.key.kind === 'unknown' ? text : type.key, 'key')).flatMap(
      (key, at): [Input, Input][] => (values[at] ? [[key, values[at]]] : []),
    );
    return { kind: 'mapping', form: type.form, entries };
  }

  private made(typeName: string, draw: Draw, maker: Maker): Input | undefined {
    const made = this.applied(maker, draw, draw.turn ?? 0);
    if (!made) return undefined;
    const changes = draw.depth === 0 && !maker.standIn ? (this.recipes.get(typeName)?.steps ?? []) : [];
    const counts = [1, 2, 3, ...lengthsNear(this.clues.lengths, mostSteps)];
    const count = this.random.next() < 1.5 * draw.daring ? (this.random.pick(counts) ?? 0) : 0;
    const favourite = this.random.pick(changes, (_, at) => 1 / (1 + at));
    const steps = Array.from({ length: count }, (_, turn) => {
      const step = this.random.next() < 0.7 ? favourite : this.random.pick(changes);
      return (step && this.applied(step, { ...draw, daring: draw.daring / 2 }, turn)) ?? [];
    }).flat();
    return { kind: 'made', ...made, steps };
  }

  private applied(maker: Maker, draw: Draw, turn: number): Application | undefined {
    if (draw.depth >= deepest && maker.parameters.length > 0) return undefined;
    const inputs: (Input | null)[] = [];
    for (const { name, type, optional } of maker.parameters) {
      const isLeftOut = optional && !this.clues.members.has(name) && !this.clues.members.has(name.replace(/^_/, ''));
      const inner = { name, path: `${maker.id}.${name}`, depth: draw.depth + 1, daring: draw.daring, turn };
      const input = isLeftOut ? null : this.build(type, inner);
      if (input === undefined) return undefined;
      inputs.push(input);
    }
    return { maker, arguments: inputs };
  }
}

function shifted(input: Input | undefined, turn: number): Input | undefined {
  if (input?.kind === 'integer') return { ...input, value: input.value + turn };
  if (input?.kind === 'real') return { ...input, value: input.value + turn / 2 };
  if (input?.kind === 'text' || input?.kind === 'character')
    return { ...input, value: String.fromCharCode(97 + (turn % 26)) };
  return input;
}

const withoutRepeats = (inputs: Input[]): Input[] => [
  ...new Map(inputs.map((each) => [JSON.stringify(each), each])).values(),
];
