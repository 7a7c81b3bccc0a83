import type { PlainType, ValuePlan } from '../../../../engine/languages/value-plans';
import type { FunctionNode } from '../source/ast';
import { nullPlan } from '../types/shapes';
import { extend, type Slot } from './slots';

/** What is known of an expression's value before anything has run. */
export interface Flow {
  /** It may be the value of one of these. */
  slots: Slot[];
  /** It is a piece of the text in one of these. */
  within?: Slot[];
  /** Its elements may be. */
  elements?: Flow;
  /** The parts of a list or an object that is written out. */
  parts?: Map<string, Flow>;
  /** Its value, or one of them, as far as a plan can say it. */
  values?: ValuePlan[];
  type?: PlainType;
  /** The key under which a run knows it. */
  path?: string;
  pattern?: { pattern: string; flags: string };
  function?: { node: FunctionNode; scope: Scope };
}

export interface Variable {
  flow: Flow;
  /** The slots that it was worked out from. */
  sources: Set<Slot>;
}

export class Scope {
  private readonly variables = new Map<string, Variable>();

  constructor(readonly outer?: Scope) {}

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.outer?.find(name);
  }

  add(name: string, flow: Flow, sources: Iterable<Slot> = []): Variable {
    const variable = { flow, sources: new Set(sources) };
    this.variables.set(name, variable);
    return variable;
  }
}

export const unknown: Flow = { slots: [] };
export const ofType = (type: PlainType): Flow => ({ slots: [], type });
export const text = (value: string): ValuePlan => ({ kind: 'str', value });

/** The one text that it is, if the code spells that out. */
export function writtenText({ slots, values = [] }: Flow): string | undefined {
  const [only] = values;
  return slots.length === 0 && values.length === 1 && only?.kind === 'str' ? only.value : undefined;
}

export function joined(...flows: Flow[]): Flow {
  const elements = flows.flatMap((each) => each.elements ?? []);
  return {
    slots: [...new Set(flows.flatMap(({ slots }) => slots))].slice(0, 6),
    within: flows.find(({ within }) => within)?.within,
    elements: elements.length > 1 ? joined(...elements) : elements[0],
    values: flows.flatMap(({ values }) => values ?? []).slice(0, 12),
    parts: flows.find(({ parts }) => parts?.has('<letter of>'))?.parts,
    type: flows.find(({ type }) => type)?.type,
    function: flows.find((each) => each.function)?.function,
  };
}

export function need(flow: Flow, ...types: PlainType[]): void {
  for (const slot of flow.slots) slot.need(types);
}

export function note<
  K extends 'suggested' | 'tested' | 'values' | 'oddities' | 'lengths' | 'raises' | 'keys' | 'methods' | 'optionalKeys',
>(flow: Flow, list: K, ...items: Slot[K]): void {
  for (const slot of flow.slots) extend<unknown>(slot[list], items);
  // A text is a piece of itself, so what a piece should be is tried for the whole.
  const texts = list === 'values' ? (items as ValuePlan[]).filter(({ kind }) => kind === 'str') : [];
  for (const slot of flow.within ?? []) extend(slot.values, texts);
}

export function mark(flow: Flow, trait: Parameters<Slot['traits']['add']>[0]): void {
  for (const slot of flow.slots) slot.traits.add(trait);
}

/** The code is ready for it to be missing. */
export function mayBeNothing(flow: Flow): void {
  note(flow, 'values', { kind: 'none' });
  note(flow, 'oddities', nullPlan);
}

/** One value is compared with another, or looked for among others, so it should at times be that one. */
export function mayEqual(flow: Flow, other: Flow): void {
  for (const value of other.values ?? []) note(flow, value.kind === 'literal' ? 'oddities' : 'values', value);
  if (other.type && other.type !== 'none') note(flow, 'suggested', other.type);
  if (other.path && other.path !== flow.path && !other.values?.length)
    note(flow, 'values', { kind: 'reference', name: other.path });
}
