import type { Loaded, Slot } from '../../languages/running';
import { type Offer, type Offers, type PlainType, plainTypeSchema, type ValuePlan } from '../../languages/value-plans';
import { standIn } from './examples';

/** With no sign of a type, these are still common enough for a difference on one of them to matter. */
const everydayTypes: PlainType[] = ['none', 'bool', 'int', 'str', 'list'];
const leastShare = 0.04;

/** Leaves out the types that nothing in the code points to, and gives the rare values of the rest a fair chance. */
export function plausibleOffers(offers: Offers, { slots, programs }: Loaded): Offers {
  const hasFractions = programs.some(({ literals }) => literals.some(({ kind }) => kind === 'float'));
  const byName = new Map(slots.map((slot) => [slot.name, slot]));
  return Object.fromEntries(
    Object.entries(offers).map(([name, offer]) => [name, narrowed(offer, byName.get(name), hasFractions)]),
  );
}

/** The plain types that the code's uses of a value point to. None if they allow any, or only an object. */
export function typesPointedTo(slot: Slot | undefined): PlainType[] {
  if (!slot || isConstructed(slot) || slot.fits.length === plainTypeSchema.options.length) return [];
  const likely = [...slot.suggested, ...everydayTypes, ...slot.fits].filter((type) => slot.fits.includes(type));
  return [...new Set(likely)];
}

/** A text or a collection where the code suggests only other types. */
export const isUnlikely = ({ kind }: ValuePlan, slot: Slot | undefined): boolean =>
  ['str', 'list', 'tuple', 'set', 'dict'].includes(kind) &&
  slot !== undefined &&
  slot.declared.length === 0 &&
  slot.suggested.length > 0 &&
  ![...slot.suggested, ...slot.tested].some((type) => type === kind);

/** Whether its annotation lists the very values that it may have. */
export const isEnumerated = (slot: Slot | undefined): boolean =>
  slot?.declared.some((each) => 'value' in each && plainTypeSchema.safeParse(each.value.kind).success) ?? false;

function narrowed(offer: Offer, slot: Slot | undefined, hasFractions: boolean): Offer {
  if (isConstructed(slot)) {
    const candidates = offer.candidates.filter(({ value }) => value.kind === 'raise' || value.kind === 'reference');
    return { candidates: [{ value: standIn, weight: 1 }, ...candidates], likeliest: standIn, sturdiest: standIn };
  }
  const answers = offer.candidates.filter(({ value }) => value.kind === 'bool' || value.kind === 'raise');
  const yes = answers.find(({ value }) => value.kind === 'bool')?.value;
  if (yes && isPredicate(slot))
    return { candidates: answers.map((each) => ({ ...each, weight: 1 })), likeliest: yes, sturdiest: yes };
  const pointedTo = typesPointedTo(slot);
  const declared = slot?.declared.flatMap((each) => ('type' in each ? [each.type] : [each.value.kind])) ?? [];
  // A flag or a count that is only ever compared with its like is not given a list.
  const usual = pointedTo.length === 0 && slot?.suggested.length && !slot.tested.length ? [] : everydayTypes;
  const kinds = new Set<ValuePlan['kind']>([
    ...usual,
    ...declared,
    ...pointedTo.slice(0, 1),
    ...(slot?.suggested ?? []),
    ...(slot?.tested ?? []),
    ...(slot?.values.map(({ kind }) => kind) ?? []),
    ...((pointedTo.includes('float') && hasFractions) || slot?.tested.includes('int') ? (['float'] as const) : []),
  ]);
  const kept = offer.candidates.filter(
    ({ value }) => kinds.has(value.kind) || !isPlain(value) || slot?.oddities?.includes(value),
  );
  const most = Math.max(...kept.map(({ weight }) => weight));
  const candidates = kept.map(({ value, weight }) => ({
    value,
    weight: value.kind === 'object' && pointedTo.length > 0 ? most * leastShare : Math.max(weight, most * leastShare),
  }));
  const plain = pointedTo.length > 0 && candidates.find(({ value }) => value.kind === pointedTo[0])?.value;
  const likeliest = kinds.has(offer.likeliest.kind) || declared.length > 0 ? offer.likeliest : plain || offer.sturdiest;
  const sturdiest = offer.sturdiest === offer.likeliest ? likeliest : offer.sturdiest;
  return candidates.length > 0 ? { candidates, likeliest, sturdiest } : offer;
}

/** The result of calling a class, by its name. */
const isConstructed = (slot: Slot | undefined) => /^[A-Z][A-Za-z]*[a-z]\w*\(\)$/.test(slot?.name ?? '');

/** A question by its name, such as `is_open` or `hasItems()`, that the code compares with nothing. */
const isPredicate = (slot: Slot | undefined) =>
  /^\.?_*(is|has|can|should)[_A-Z]\w*(\(\))?$/.test(slot?.name ?? '') &&
  slot?.values.every(({ kind }) => kind === 'bool') &&
  slot.declared.length + slot.tested.length === 0;

const isPlain = ({ kind }: ValuePlan) => plainTypeSchema.safeParse(kind).success;
