import type { Choice } from '../../languages/observations';
import type { ValueKind, ValueType } from '../../languages/oracle-tree';
import type { Loaded, Slot } from '../../languages/running';
import type { Offers, PlainType, ValuePlan } from '../../languages/value-plans';
import { anySlot } from '../inputs/offers';
import { type CallLog, keysOf } from './call-log';
import { cluesFor, type PlaceClues, placesIn } from './condition-clues';
import type { MadeCall } from './made-call';
import type { Watch } from './watch';

const plainTypes: Partial<Record<ValueKind, PlainType>> = {
  boolean: 'bool',
  integer: 'int',
  real: 'float',
  string: 'str',
  array: 'list',
  list: 'list',
  collection: 'list',
  set: 'set',
  map: 'dict',
};

export const isPlain = ({ kind }: ValueType): boolean => plainTypes[kind] !== undefined;
export const isNull = (value: ValuePlan): boolean =>
  value.kind === 'none' || (value.kind === 'literal' && value.text === 'null');
const isNonFinite = (value: ValuePlan) => value.kind === 'literal' && /^(NaN|-?Infinity)$/.test(value.text);

/**
 * The slots, with what the docs and the conditions say of the parameters that the code declares nothing for.
 * Rare values such as the largest number are left out: an overflow is true of nearly any function, and no news.
 */
export function withDocumentedTypes(loaded: Loaded, watch: Watch): Loaded {
  const slots = new Map(
    loaded.slots.map((slot) => [
      slot.name,
      { ...slot, oddities: slot.oddities?.filter(({ kind }) => kind === 'literal').filter(isNull) },
    ]),
  );
  const suggest = (name: string, kinds: ValueKind[], element?: ValueType): void => {
    const slot = slots.get(name) ?? { ...anySlot, name, oddities: [] };
    const type = kinds.flatMap((kind) => plainTypes[kind] ?? []).find((each) => slot.fits.includes(each));
    if (!type || slot.declared.length > 0) return;
    slots.set(name, { ...slot, fits: [type], suggested: [type], declared: [{ type }], isGuessed: true });
    if (element) suggest(`${name}[]`, [element.kind], element.element);
  };
  const keys = keysOf(watch, loaded);
  const named = placesIn(watch.conditions);
  for (const { name, type, defaultValue } of watch.target.parameters) {
    const key = keys.get(name) ?? name;
    // The function would see its default value where the conditions see `undefined`.
    const mustBeGiven = watch.hasUndefined && defaultValue !== undefined && named.has(name);
    const own = plainTypes[type.kind];
    const isMeant = (each: Slot['declared'][number]) => {
      const kind = 'type' in each ? each.type : each.value.kind;
      if (kind === 'none') return !mustBeGiven && (!watch.isOverload || type.optional);
      return !watch.isOverload || kind === own || (kind === 'int' && own === 'float');
    };
    const slot = slots.get(key);
    if (slot) slots.set(key, { ...slot, declared: slot.declared.filter(isMeant) });
    suggest(key, [type.kind, ...cluesFor(name, watch.conditions).kinds], type.element);
  }
  return { ...loaded, slots: [...slots.values()] };
}

/** Which inputs are of the types that a function is meant for. */
export class InputTypes {
  /** By slot, where nothing is declared: the kind of value that the function was first seen to accept. */
  private readonly settled = new Map<string, ValuePlan['kind']>();

  constructor(
    private readonly log: CallLog,
    private readonly excludesInputs: boolean,
  ) {}

  /** A call that agrees with those before it settles the slots that they did not have. */
  learn(made: MadeCall): void {
    const values = this.valuesIn(made).map(({ choice }) => choice);
    if (this.settled.size > 0 && values.some((each) => this.settled.has(each.slot) && !this.admits(each))) return;
    for (const { slot, value } of values)
      if (!this.settled.has(slot) && !isNull(value)) this.settled.set(slot, value.kind);
  }

  /** Without the values that would judge nothing. */
  narrowed(offers: Offers): Offers {
    const entries = Object.entries(offers).map(([slot, offer]) => {
      const candidates = offer.candidates.filter(({ value }) => this.admits({ slot, value }));
      return [slot, candidates.length > 0 ? { ...offer, candidates } : offer];
    });
    return Object.fromEntries(entries);
  }

  /** It has a null, a NaN or a value of a wrong type of which these clues do not speak. */
  hasStranger(made: MadeCall, cluesAt?: (place: string) => PlaceClues): boolean {
    return this.valuesIn(made).some(({ place, choice, isWhole }) => {
      if (this.admits(choice)) return false;
      const clues = cluesAt?.(place);
      if (isNull(choice.value)) return !(isWhole ? clues?.absences.length : clues?.nullElement);
      return !(isNonFinite(choice.value) ? clues?.nonFinite : clues?.typeTest);
    });
  }

  /** An annotation rules one of its inputs out. */
  isExcluded(made: MadeCall): boolean {
    const breaks = (choice: Choice) =>
      this.isDeclared(choice.slot) && !isNonFinite(choice.value) && !this.admits(choice);
    return this.excludesInputs && this.valuesIn(made).some(({ choice }) => breaks(choice));
  }

  /** Nothing but a guess says what one of its inputs should be. */
  hasGuess(made: MadeCall): boolean {
    return this.valuesIn(made).some(
      ({ choice, isWhole }) => isWhole && !choice.options && !this.isDeclared(choice.slot),
    );
  }

  admits({ slot: name, value, options }: Pick<Choice, 'slot' | 'value' | 'options'>): boolean {
    if (isNonFinite(value)) return false;
    const slot = this.log.slot(name);
    if (slot?.declared.length) return isAllowed(value, slot);
    if (isNull(value)) return false;
    return Boolean(options) || value.kind === 'reference' || (this.settled.get(name) ?? value.kind) === value.kind;
  }

  private isDeclared(name: string): boolean {
    const slot = this.log.slot(name);
    return slot !== undefined && slot.declared.length > 0 && !slot.isGuessed;
  }

  private valuesIn({ inputs }: MadeCall): { place: string; choice: Choice; isWhole: boolean }[] {
    return [...inputs].flatMap(([place, choices]) =>
      choices
        // A `<sample>` only numbers the arrays or frames that an adapter makes.
        .filter(({ key, options }) => !(options && key.includes('?')) && !key.endsWith('<sample>'))
        .filter(({ key }) => !this.log.leftOut.has(key))
        .map((choice) => ({ place, choice, isWhole: choice.key === this.log.keys.get(place) })),
    );
  }
}

function isAllowed(value: ValuePlan, { declared, oddities = [] }: Slot): boolean {
  if (value.kind === 'reference' || value.kind === 'instance' || value.kind === 'object') return true;
  const listed = [...declared.flatMap((each) => ('value' in each ? [each.value] : [])), ...oddities];
  const types = declared.flatMap((each) => ('type' in each ? [each.type] : []));
  return (
    listed.some((each) => JSON.stringify(each) === JSON.stringify(value)) ||
    types.some((type) => type === value.kind || (type === 'float' && value.kind === 'int'))
  );
}
