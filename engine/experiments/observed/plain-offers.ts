import type { Loaded } from '../../languages/running';
import type { Offer, Offers, ValuePlan } from '../../languages/value-plans';
import { standIn } from '../inputs/examples';

const fillers: ValuePlan[] = [
  ...['a', 'b'].map((value): ValuePlan => ({ kind: 'str', value })),
  ...[1, 2].map((value): ValuePlan => ({ kind: 'int', value })),
];
const isStandIn = ({ kind }: ValuePlan) => kind === 'object';

/** A stand-in becomes a mock, and has no literal. So where a number or a text will do, one is offered in its place. */
export function plainOffers(offers: Offers, { slots }: Loaded): Offers {
  const byName = new Map(slots.map((slot) => [slot.name, slot]));
  const plainer = (name: string, offer: Offer): Offer => {
    const slot = byName.get(name);
    const fitting = fillers.filter(({ kind }) => !slot || slot.fits.some((type) => type === kind));
    if (fitting.length === 0 || !offer.candidates.some(({ value }) => isStandIn(value))) return offer;
    const others = offer.candidates.filter(({ value }) => !isStandIn(value));
    const own = others.filter(({ value }) => fitting.some(({ kind }) => kind === value.kind));
    const candidates = own.length > 0 ? others : [...fitting.map((value) => ({ value, weight: 1 })), ...others];
    const plain = own[0]?.value ?? fitting[0] ?? standIn;
    // Code in other files may yet need an object, so the sturdiest value stays what it was.
    return { ...offer, candidates, likeliest: isStandIn(offer.likeliest) ? plain : offer.likeliest };
  };
  return Object.fromEntries(Object.entries(offers).map(([name, offer]) => [name, plainer(name, offer)]));
}
