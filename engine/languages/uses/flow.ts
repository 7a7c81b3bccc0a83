import type { PlainType, ValuePlan } from '../value-plans';
import type { Piece } from './sketch';
import { extend, type Pattern, type SlotTrait, type UsedSlot } from './slots';

/** What is known of an expression's value before anything has run. */
export interface Flow {
  /** It may be the value of one of these. */
  slots: UsedSlot[];
  /** It is a piece of the text in one of these. */
  within?: UsedSlot[];
  /** It is that value, as text. */
  spelled?: Flow;
  /** Its elements may be. */
  elements?: Flow;
  /** The parts of a list or a record that is written out. */
  parts?: Map<string, Flow>;
  /** Those of a record's keys that are constants, and no texts. */
  keys?: ValuePlan[];
  /** It tells something of another value, so what it is compared with says what that should be. */
  of?: { as: 'size' | 'letter' | 'digits' | 'type'; whole: Flow };
  /** Its value, or one of them, as far as a plan can say it. */
  values?: ValuePlan[];
  type?: PlainType;
  /** It is worked out from its slots, and is not the value of any. */
  isComputed?: boolean;
  /** The key under which a run knows it. */
  path?: string;
  pattern?: Pattern;
  function?: { piece: Piece; scope: Scope };
}

export interface Variable {
  flow: Flow;
  /** The slots that it was worked out from. */
  sources: Set<UsedSlot>;
}

export class Scope {
  private readonly variables = new Map<string, Variable>();

  constructor(readonly outer?: Scope) {}

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.outer?.find(name);
  }

  add(name: string, flow: Flow, sources: Iterable<UsedSlot> = []): Variable {
    const variable = { flow, sources: new Set(sources) };
    this.variables.set(name, variable);
    return variable;
  }
}

export const unknown: Flow = { slots: [] };
export const ofType = (type: PlainType): Flow => ({ slots: [], type });
export const listOf = (elements: Flow): Flow => ({ slots: [], type: 'list', elements });
export const rowOf = (...parts: Flow[]): Flow => ({
  ...listOf(joined(...parts)),
  parts: new Map(parts.map((each, at) => [String(at), each])),
});
export const text = (value: string): ValuePlan => ({ kind: 'str', value });
export const isNumeric = ({ type }: Flow): boolean => type === 'int' || type === 'float';

export const textsOf = ({ values = [] }: Flow): string[] =>
  values.flatMap((each) => (each.kind === 'str' ? [each.value] : []));

/** The one text that it is, if the code spells that out. */
export const writtenText = (flow: Flow): string | undefined =>
  flow.values?.length === 1 && flow.slots.every(({ name }) => name === flow.path) ? textsOf(flow)[0] : undefined;

export function joined(...flows: Flow[]): Flow {
  const elements = flows.flatMap((each) => each.elements ?? []);
  return {
    slots: [...new Set(flows.flatMap(({ slots }) => slots))].slice(0, 6),
    within: flows.find(({ within }) => within)?.within,
    elements: elements.length > 1 ? joined(...elements) : elements[0],
    values: flows.flatMap(({ values }) => values ?? []).slice(0, 12),
    of: flows.find(({ of }) => of)?.of,
    type: flows.find(({ type }) => type)?.type,
    pattern: flows.find(({ pattern }) => pattern)?.pattern,
    function: flows.find((each) => each.function)?.function,
  };
}

export function need(flow: Flow, ...types: PlainType[]): void {
  for (const slot of flow.slots) slot.need(types);
}

type List = { [K in keyof UsedSlot]: UsedSlot[K] extends unknown[] ? K : never }[keyof UsedSlot];

export function note<K extends List>(flow: Flow, list: K, ...items: UsedSlot[K]): void {
  for (const slot of flow.slots) extend<unknown>(slot[list], items);
  // A text is a piece of itself, so what a piece should be is tried for the whole.
  const ofTexts = list === 'values' ? (items as ValuePlan[]).filter(({ kind }) => kind === 'str') : items;
  if (list === 'values' || list === 'patterns')
    for (const slot of flow.within ?? []) extend<unknown>(slot[list], ofTexts);
}

export function mark(flow: Flow, trait: SlotTrait): void {
  for (const slot of flow.slots) slot.traits.add(trait);
}

export function suggest(flow: Flow, type: PlainType | undefined): void {
  if (type && type !== 'none') note(flow, 'suggested', type);
}

export function callable(flow: Flow): void {
  mark(flow, 'called');
  need(flow);
}

/** One value is compared with another, or looked for among others, so it should at times be that one. */
export function mayEqual(flow: Flow, other: Flow): void {
  for (const value of other.values ?? [])
    note(flow, value.kind === 'literal' && !other.elements && !other.parts ? 'oddities' : 'values', value);
  suggest(flow, other.type);
  if (other.path && other.path !== flow.path && !other.values?.length && !flow.isComputed)
    note(flow, 'values', { kind: 'reference', name: other.path });
}
