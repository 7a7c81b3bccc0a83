import type { Slot as Description } from '../../../../engine/languages/running';
import { anything, isOpen, type Variant } from '../../../../engine/languages/typescript/types/shapes';
import { environmentSlot, nullPlan } from '../../../../engine/languages/typescript/uses/known-members';
import { isWhole, oddNumbers, oddTexts, type Reading } from '../../../../engine/languages/typescript/uses/odd-values';
import { extend } from '../../../../engine/languages/uses/slots';
import type { PlainType, ValuePlan } from '../../../../engine/languages/value-plans';
import { isRecursive } from '../values/keys';
import { ingredientsOf } from '../values/web-objects';
import { everyType, type Slot, type Slots, unnamedFields, variantPlan } from './slots';

const mostTypedSlots = 250;
const deepestTypedSlot = 8;
const deepestRecursiveSlot = 5;
const mapMethods = new Set(['get', 'set', 'has', 'delete', 'clear', 'keys', 'values', 'entries', 'forEach']);
const textOrNothing: Variant[] = [{ kind: 'str' }, { kind: 'none' }];

/** Says to the engine what may go in each slot. The parts of declared types get their slots here. */
export function describeSlots(slots: Slots, reading: Reading): Description[] {
  for (const slot of [...slots.all.values()]) {
    recogniseMap(slot);
    recogniseClass(slot);
    // Spread and `concat` agree on lists alone.
    if (slot.traits.has('spread') && slot.traits.has('concatenated') && slot.fits.has('list')) slot.need(['list']);
    if (slot.name.startsWith(environmentSlot(''))) slot.shape = () => textOrNothing;
  }
  const typed = [...slots.all.values()].filter(({ variants }) => variants);
  // The parameters of other functions, whose names start with a number, must not crowd out the code's own inputs.
  const groups = [false, true].map((isOther) => typed.filter(({ name }) => /^\d/.test(name) === isOther));
  const offered = new Set(groups.flatMap((roots) => withParts(slots, roots, reading.words)));
  return [...slots.all.values()]
    .filter((slot) => !slot.variants || offered.has(slot))
    .map((slot) => describe(slot, oddNumbers(slot.hints, reading), oddTexts(slot.hints, reading)));
}

/** These slots and those of their parts, the nearest first. */
function withParts(slots: Slots, roots: Slot[], words: Set<string>): Slot[] {
  const queue = roots.map((slot) => ({ slot, depth: 0 }));
  const seen = new Set(roots);
  for (const { slot, depth } of queue) {
    if (depth >= (isRecursive(slot.name) ? deepestRecursiveSlot : deepestTypedSlot)) continue;
    for (const part of (slot.variants ?? []).flatMap((each) => partsOf(slots, slot, each, words))) {
      if (!seen.has(part) && seen.size < mostTypedSlots) queue.push({ slot: part, depth: depth + 1 });
      seen.add(part);
    }
  }
  return queue.map(({ slot }) => slot);
}

/** It is of the class whose methods it has, unless the code asks what it is. */
function recogniseClass(slot: Slot): void {
  const { usedAs: name, tested, values } = slot;
  if (!name || slot.variants) return;
  const nothing: Variant[] = values.some(({ kind }) => kind === 'none')
    ? [{ kind: 'none' }, { kind: 'value', plan: nullPlan }]
    : [];
  const variants: Variant[] = [{ kind: 'builtin', name }, ...nothing];
  if (tested.length > 0 || values.some(({ kind }) => kind === 'instance'))
    extend(values, [{ kind: 'instance', type: name }]);
  else slot.shape = () => variants;
}

/** A stand-in would not give back what it was given to keep. */
function recogniseMap(slot: Slot): void {
  const { methods, keys } = slot;
  if (slot.variants || keys.some((key) => key !== 'size')) return;
  const has = (name: string) => methods.includes(name);
  if (
    methods.every((each) => mapMethods.has(each)) &&
    (has('get') || has('set')) &&
    (has('has') || has('get') === has('set') || keys.length > 0)
  )
    slot.shape = () => untypedMap;
}
const untypedMap: Variant[] = [{ kind: 'map', key: anything, of: anything }];

function partsOf(slots: Slots, slot: Slot, variant: Variant, words: Set<string>): Slot[] {
  const ingredients = ingredientsOf(variant);
  if (ingredients) return partsOf(slots, slot, ingredients, words);
  if (variant.kind === 'function')
    return (variant.overload ? [0, 1, 2, 3] : [0]).map((count) => slots.result(slot, variant, count));
  if (variant.kind === 'tuple') return variant.elements.map((_, at) => slots.element(slot, variant, at));
  if (variant.kind === 'object') {
    const names = [...variant.fields.keys()];
    const unnamed = names.length <= 8 ? names.length : slot.hints.traits.has('enumerated') ? unnamedFields : 0;
    const wanted = names.filter((name, at) => at < unnamed || words.has(name.replace('#', '')));
    return wanted.map((name) => slots.member(slot, name, variant));
  }
  const named = variant.kind === 'dict' ? slot.hints.keys.map((name) => slots.member(slot, name, variant)) : [];
  return 'of' in variant
    ? [slots.element(slot, variant), ...('key' in variant ? [slots.key(slot, variant)] : []), ...named]
    : [];
}

function describe(slot: Slot, numbers: ValuePlan[], texts: ValuePlan[]): Description {
  const { hints, variants } = slot;
  const used = hints.describe();
  const common = { ...used, name: slot.name, discarded: !variants && used.discarded };
  if (!variants) {
    const isObject = hints.methods.length > 0 || hints.traits.has('called');
    const isNumber = hints.suggested.includes('int') || hints.tested.includes('int');
    const optional = slot.shape && isOpen(slot.shape()) ? slot.shape().filter(({ kind }) => kind === 'none') : [];
    // Uses that rule each other out lie on different paths, each with a type of its own.
    const tested = hints.fits.size === 0 && !isObject ? [...hints.tested, ...hints.suggested] : hints.tested;
    const isFree = hints.fits.size === everyType.length;
    return {
      ...common,
      tested,
      oddities: [...hints.oddities, ...(isNumber ? numbers : []), ...texts],
      fits: isFree ? [...everyType, 'bytes', 'tuple'] : [...hints.fits],
      values: [...hints.values, ...optional.map((): ValuePlan => ({ kind: 'none' }))],
    };
  }
  const isNull = (each: Variant) => each.kind === 'value' && JSON.stringify(each.plan) === JSON.stringify(nullPlan);
  const has = (kind: Variant['kind']) => variants.some((each) => each.kind === kind);
  const declared = variants.flatMap((each, index): Description['declared'] => {
    if (each.kind === 'value')
      return isNull(each) && variants.some((other) => !isNull(other) && other.kind !== 'none')
        ? []
        : [{ value: each.plan }];
    if (each.kind === 'number') return isWhole(hints) ? [{ type: 'int' }] : [{ type: 'int' }, { type: 'float' }];
    const type = everyType.find((name): name is PlainType => name === each.kind);
    return [type ? { type } : { value: variantPlan(index) }];
  });
  const isOnlyNothing = variants.every(({ kind }) => kind === 'none');
  return {
    ...common,
    fits: [],
    tested: [],
    declared: isOnlyNothing ? [{ value: { kind: 'none' } }] : declared,
    values: hints.values.filter((each) => !['instance', 'literal', 'object'].includes(each.kind) && slot.admits(each)),
    oddities: [
      ...(variants.some(isNull) ? [nullPlan] : []),
      ...(has('number') ? numbers : []),
      ...(has('str') ? texts : []),
    ],
  };
}
