import type { Slot as Description } from '../running';
import type { PlainType, ValuePlan } from '../value-plans';

export type Site = NonNullable<Description['site']> & { discarded: boolean };

export interface Pattern {
  source: string;
  flags: string;
}

export type SlotTrait =
  | 'called'
  | 'may be called'
  | 'promised'
  | 'whole'
  | 'enumerated'
  | 'judged'
  | 'key'
  | 'spread'
  | 'concatenated'
  | 'converted'
  | 'optional'
  | 'needs this';

const longestList = 24;

export function extend<T>(known: T[], more: T[]): void {
  for (const each of more) {
    const text = JSON.stringify(each);
    if (known.length < longestList && !known.some((other) => JSON.stringify(other) === text)) known.push(each);
  }
}

/**
 * A kind of place that may need a value, with what either version of the code says about it. It is named after the
 * last step that reaches it (`total`, `.count`, `load()`, `rows[]`), so that an alias makes no difference.
 */
export class UsedSlot {
  readonly sites: Site[] = [];
  fits: Set<PlainType>;
  readonly suggested: PlainType[] = [];
  readonly tested: PlainType[] = [];
  readonly declared: Description['declared'] = [];
  readonly values: ValuePlan[] = [];
  readonly oddities: ValuePlan[] = [];
  readonly lengths: number[] = [];
  readonly raises: string[] = [];
  /** The keys that are read and tested for, and the members that are read and called. */
  readonly keys: string[] = [];
  readonly optionalKeys: string[] = [];
  readonly members: string[] = [];
  readonly methods: string[] = [];
  /** The dotted names of the functions that it is handed to first. */
  readonly takenBy: string[] = [];
  /** What it is matched against, by which program. */
  readonly patterns: (Pattern & { program: number })[] = [];
  readonly traits = new Set<SlotTrait>();
  /** The standard class whose methods are called on it. */
  usedAs: string | undefined;

  /** `types` are those that the language has. */
  constructor(
    readonly name: string,
    types: readonly PlainType[],
  ) {
    this.fits = new Set(types);
  }

  /** The use works only on these types, of which the first is the likeliest, or on a stand-in. */
  need(types: PlainType[]): void {
    this.fits = new Set([...this.fits].filter((type) => types.includes(type)));
    extend(this.suggested, types.slice(0, 1));
  }

  /** Whether its declared type has a method of its own by this name. */
  declaresMethod(_name: string): boolean {
    return false;
  }

  describe(): Description {
    const [first] = this.sites;
    const { name, suggested, tested, declared, values, oddities, lengths, raises } = this;
    const keys = this.keys.length > 0 && this.traits.has('enumerated') ? [...this.keys, 'other'] : this.keys;
    return {
      name,
      site: first && { kind: first.kind, name: first.name, span: first.span, program: first.program },
      discarded: first !== undefined && this.sites.every(({ discarded }) => discarded),
      fits: [...this.fits],
      keys: keys.map((value) => ({ kind: 'str', value })),
      suggested,
      tested,
      declared,
      values,
      oddities,
      lengths,
      raises,
    };
  }
}

/** The slots that all versions of some code share. */
export class SlotTable<S extends UsedSlot = UsedSlot> {
  readonly all = new Map<string, S>();

  constructor(private readonly make: (name: string) => S) {}

  get(name: string): S {
    const slot = this.all.get(name) ?? this.make(name);
    this.all.set(name, slot);
    return slot;
  }
}

export const resultName = (callee: string): string => `${callee.replace(/^\./, '')}()`;
