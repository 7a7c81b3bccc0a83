import { type Condition, partsOf, type Term, type ValueKind } from '../../languages/oracle-tree';
import type { Bounds } from '../inputs/scalars';

/** A *place* is where an input goes: a parameter, by its name, or the instance. */
export const receiverPlace = 'this';

/** What some conditions ask of one place. */
export interface PlaceClues {
  /** As far as it is tested for them. */
  absences: ('null' | 'undefined')[];
  nullElement: boolean;
  /** NaN or an infinity. */
  nonFinite: boolean;
  /** Its type is tested. */
  typeTest: boolean;
  /** The other places that it is compared with. */
  equals: string[];
  /** What the conditions take it for. */
  kinds: ValueKind[];
}

const placeOf = (part: Condition | Term): string | undefined =>
  part.node === 'this' ? receiverPlace : part.node === 'parameter' ? part.name : undefined;

export const placesIn = (conditions: Condition[]): Set<string> =>
  new Set(conditions.flatMap(partsOf).flatMap((part) => placeOf(part) ?? []));

/** `file` is the text that may define the constants which the conditions name. */
export function boundsOf(conditions: Condition[], file: string): Bounds {
  const parts = conditions.flatMap(partsOf);
  const literals = parts.flatMap((part) => (part.node === 'literal' ? [part.value] : []));
  const defined = parts
    .flatMap((part) => (part.node === 'constant' ? [part.name.replace(/^.*\.|\W/g, '')] : []))
    .flatMap((name) => new RegExp(`\\b${name}\\b[^=\\n]*=\\s*(-?[\\d_.]+)`).exec(file)?.[1] ?? [])
    .map((text) => Number(text.replaceAll('_', '')));
  const numbers = [...literals.filter((value) => typeof value === 'number'), ...defined].filter(Number.isFinite);
  const hasSize = parts.some(({ node }) => node === 'size' || node === 'member');
  return {
    numbers,
    texts: literals.filter((value) => typeof value === 'string'),
    lengths: hasSize ? numbers.filter((value) => Number.isInteger(value) && value > 0) : [],
  };
}

export function cluesFor(place: string, conditions: Condition[]): PlaceClues {
  const parts = conditions.flatMap(partsOf);
  const isIt = (part: Condition | Term) => placeOf(part) === place;
  const isNullTest = (part: Condition | Term) => part.node === 'is' && /null|undefined/.test(part.quality);
  const qualities = parts.flatMap((part) => (part.node === 'is' && isIt(part.of) ? [part.quality] : []));
  const others = parts.flatMap((part) =>
    part.node === 'compare' ? [...(isIt(part.left) ? [part.right] : []), ...(isIt(part.right) ? [part.left] : [])] : [],
  );
  const loops = parts.filter((part) => (part.node === 'any' || part.node === 'all') && isIt(part.over));
  const tested = parts.flatMap((part) => (part.node === 'instance' && isIt(part.of) ? [part.type.kind] : []));
  return {
    absences: (['null', 'undefined'] as const).filter((each) => qualities.includes(each)),
    nullElement: loops.flatMap(partsOf).some(isNullTest),
    nonFinite: qualities.some((quality) => /nan|finite/.test(quality)),
    typeTest: tested.length > 0,
    equals: others.flatMap((other) => placeOf(other) ?? []),
    kinds: [
      ...tested,
      ...others.map(({ type }) => type.kind),
      ...(qualities.includes('blank') ? (['string'] as const) : []),
      ...(loops.length > 0 ? (['list'] as const) : []),
    ],
  };
}

/** Whether they speak of values that its type may well exclude. */
export const asksForStrangers = ({ absences, nullElement, nonFinite, typeTest }: PlaceClues): boolean =>
  absences.length > 0 || nullElement || nonFinite || typeTest;
