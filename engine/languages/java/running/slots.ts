import type { Slot } from '../../running';
import type { PlainType, ValuePlan } from '../../value-plans';
import { type Clues, propertyOf } from './clues';

const whole = (...values: number[]): ValuePlan[] => values.map((value) => ({ kind: 'int', value }));
const texts = (...values: string[]): ValuePlan[] => values.map((value) => ({ kind: 'str', value }));
const fractions = (...values: number[]): ValuePlan[] => values.map((value) => ({ kind: 'float', value }));

/** The types for which the probe asks the plan, each with the values at which Java's own rules start to show. */
const types: Record<string, { plain: PlainType; written: RegExp; oddities: ValuePlan[] }> = {
  boolean: { plain: 'bool', written: /^boolean$/i, oddities: [] },
  // Boxes are shared only up to 127.
  int: {
    plain: 'int',
    written: /^(int|Integer|short|byte)$|Date|Instant/i,
    oddities: whole(1000, 2 ** 31 - 1, -(2 ** 31)),
  },
  long: { plain: 'int', written: /^(long|BigInteger)$/i, oddities: whole(1000, 3e9, 2 ** 63, -(2 ** 63)) },
  double: { plain: 'float', written: /^(double|float)$/i, oddities: fractions(0.1, 1000) },
  BigDecimal: { plain: 'float', written: /^BigDecimal$/, oddities: fractions(0.125, 19.99, 100, 2.675) },
  char: { plain: 'str', written: /^(char|Character)$/, oddities: [] },
  // A letter may take two `char`s.
  String: { plain: 'str', written: /^(String|CharSequence|Object|[A-Z])$/, oddities: texts(' ', '😀 é') },
  List: { plain: 'list', written: /(List|Set|Collection|Iterable|Iterator|Stream|Queue|Deque)$|^\[$/, oddities: [] },
  Map: { plain: 'dict', written: /Map$/, oddities: [] },
};
const mostSlots = 150;
const mostJoined = 5;
const mostValues = 10;

/** A slot is named by a type and a name, as in `int count`. `int value` serves every `int` that the code does not name. */
export class Slots {
  readonly all: Slot[];
  /** The names that may be null. */
  readonly nullable: string[];

  constructor(private readonly clues: Clues[]) {
    const tests = clues.flatMap((each) => each.tests).map((each) => ({ ...each, words: this.sourcesOf(each.words) }));
    const tested = clues
      .flatMap((each) => each.tests)
      .flatMap(({ words, value }) => (value.kind === 'none' ? words : []));
    const taken = tested.flatMap((word) => this.sourcesOf([word]).slice(1));
    this.nullable = [
      ...new Set([...(clues[0]?.nullable ?? []), ...tested, ...taken.flatMap((each) => [each, `${each}[]`])]),
    ];
    const declared = clues
      .flatMap(({ variables }) => variables)
      .flatMap(({ name, type }) => {
        const [outer = '', ...inner] = [
          ...(type.includes('[') ? ['['] : []),
          ...(type.match(/[\w$]+(?![\w$.])/g) ?? []),
        ];
        return [[outer, name], ...inner.map((each) => [each, `${name}[]`])].flatMap(([written = '', own]) =>
          Object.keys(types).flatMap((each) => (types[each]?.written.test(written) ? `${each} ${own}` : [])),
        );
      });
    const known = new Set(clues.flatMap(({ variables }) => variables.map(({ name }) => name)));
    // The type of another file's property shows only in what it is compared with.
    const guessed = tests.flatMap(({ words, value, use }) => {
      const likely =
        use !== 'value'
          ? ['List', 'Map']
          : value.kind === 'str' || value.kind === 'none'
            ? ['String']
            : ['int', 'long', 'double', 'BigDecimal'];
      return words.filter((word) => !known.has(word)).flatMap((word) => likely.map((type) => `${type} ${word}`));
    });
    const names = new Set([...Object.keys(types).map((type) => `${type} value`), ...declared, ...guessed]);
    this.all = [...names].slice(0, mostSlots).map((name) => this.slotFor(name, tests));
  }

  /** Those whose values flow into a statement with these words, the nearest first. */
  under(words: string[]): string[] {
    const slots = this.sourcesOf(words.map(propertyOf)).flatMap((word) =>
      this.all.filter(({ name }) => bareName(name) === word),
    );
    return [...new Set([...slots, ...this.all.filter(({ name }) => name.endsWith(' value'))].map(({ name }) => name))];
  }

  private sourcesOf(words: string[]): string[] {
    const found = new Set(words);
    for (const word of found)
      for (const { flows } of this.clues) for (const source of flows.get(word) ?? []) found.add(source);
    return [...found];
  }

  private slotFor(name: string, tests: Clues['tests']): Slot {
    const [type = '', own = ''] = name.split(' ');
    const { plain = 'str', oddities = [] } = types[type] ?? {};
    const given = (use: string) => [
      ...new Map(
        tests
          .filter((each) => each.use === use && each.words.includes(bareName(name)))
          .map(({ value }) => [JSON.stringify(value), value]),
      ).values(),
    ];
    const values = given('value').flatMap((value): ValuePlan[] => {
      if (value.kind !== 'int' && value.kind !== 'float') return value.kind === plain ? [value] : [];
      return plain === 'float' ? fractions(value.value) : plain === 'int' ? whole(Math.round(value.value)) : [];
    });
    // Code that scans a text wants its constants one after another.
    const pieces = type === 'String' ? values.flatMap((each) => (each.kind === 'str' ? each.value : [])) : [];
    const joined = pieces
      .slice(1, mostJoined)
      .flatMap((_, at) => [`${pieces.slice(0, at + 2).join('')}1`, `a${pieces[0]}1${pieces[at + 1]}b`]);
    const isBoxed = (each: Clues) =>
      each.variables.every((other) => other.name !== own || !/^[a-z]+$/.test(other.type));
    const mayBeNull = this.nullable.includes(own) && this.clues.every(isBoxed);
    const isTested = given('value').some(({ kind }) => kind === 'none');
    return {
      name,
      discarded: false,
      fits: [plain],
      suggested: [plain],
      tested: [],
      declared: [{ type: plain }],
      values: [
        ...values.slice(0, mostValues),
        ...texts(...joined),
        ...(mayBeNull && isTested ? [{ kind: 'none' } as const] : []),
      ],
      oddities: [...oddities, ...(mayBeNull && !isTested ? [{ kind: 'none' } as const] : [])],
      keys: given('key').filter(({ kind }) => kind === 'str'),
      lengths: given('length').flatMap((each) =>
        each.kind === 'int' && each.value >= 0 && each.value < 100 ? each.value : [],
      ),
      raises: [],
    };
  }
}

const bareName = (slot: string) => slot.replace(/^\S+ |\[\]$/g, '');
