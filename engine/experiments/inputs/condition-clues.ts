import type { Input } from '../../languages/call-inputs';
import { hasReceiver } from '../../languages/call-scripts';
import type { Callee } from '../../languages/callees';
import { type Condition, partsOf, type Term, type ValueKind } from '../../languages/oracle-tree';

/** What the conditions ask of one place. */
export interface PlaceClues {
  mentioned: boolean;
  /** Null and undefined, as far as it is tested for them. */
  absences: Input[];
  nullElement: boolean;
  /** NaN or an infinity. */
  nonFinite: boolean;
  /** Its type is tested. */
  typeTest: boolean;
  /** It is compared with a size, so it counts something. */
  counts: boolean;
  /** The earlier places that it is compared with. */
  equals: number[];
  /** What the conditions take it for. */
  kinds: ValueKind[];
}

/** Where the conditions' sides meet, as far as their text and the function's tell. */
export interface Clues {
  places: PlaceClues[];
  numbers: number[];
  texts: string[];
  lengths: number[];
  /** The fields that conditions read. */
  members: Set<string>;
}

const mostFromCode = 6;
const numberPattern = /(?<![\w.])\d[\d_]*(\.\d+)?(?![\w.])/g;

/** The index of the place that a term is, if it is one. */
function placeOf(part: Condition | Term, callee: Callee): number | undefined {
  if (part.node === 'this') return hasReceiver(callee) ? 0 : undefined;
  const at = part.node === 'parameter' ? callee.places.findLastIndex(({ name }) => name === part.name) : -1;
  return at < 0 ? undefined : at;
}

export const placesIn = (conditions: Condition[], callee: Callee): Set<number> =>
  new Set(conditions.flatMap(partsOf).flatMap((part) => placeOf(part, callee) ?? []));

/** `code` is the function's own text, and `file` the text that may define the constants which conditions name. */
export function cluesOf(conditions: Condition[], callee: Callee, code = '', file = ''): Clues {
  const parts = conditions.flatMap(partsOf);
  const literals = parts.flatMap((part) => (part.node === 'literal' ? [part.value] : []));
  const defined = parts
    .flatMap((part) => (part.node === 'constant' ? [part.name.replace(/^.*\.|\W/g, '')] : []))
    .flatMap((name) => new RegExp(`\\b${name}\\b[^=\\n]*=\\s*(-?[\\d_.]+)`).exec(file)?.[1] ?? []);
  const written = [...new Set(code.match(numberPattern))].slice(0, mostFromCode);
  const numbers = [
    ...literals.filter((value) => typeof value === 'number'),
    ...[...defined, ...written].map((text) => Number(text.replaceAll('_', ''))).filter(Number.isFinite),
  ];
  const quoted = [...code.matchAll(/(["'])([^"'\\\s{}]{1,12})\1/g)].flatMap((match) => match[2] ?? []);
  const hasSize = parts.some(({ node }) => node === 'size' || node === 'member');
  return {
    places: callee.places.map((_, at) => cluesFor(at, parts, callee)),
    numbers: [...new Set(numbers)],
    texts: [...new Set([...literals.filter((value) => typeof value === 'string'), ...quoted.slice(0, mostFromCode)])],
    lengths: hasSize ? [...new Set(numbers.filter((value) => Number.isInteger(value) && value > 0))] : [],
    members: new Set(parts.flatMap((part) => (part.node === 'member' ? [part.name] : []))),
  };
}

function cluesFor(at: number, parts: (Condition | Term)[], callee: Callee): PlaceClues {
  const isIt = (part: Condition | Term) => placeOf(part, callee) === at;
  const isNullTest = (part: Condition | Term) => part.node === 'is' && /null|undefined/.test(part.quality);
  const qualities = parts.flatMap((part) => (part.node === 'is' && isIt(part.of) ? [part.quality] : []));
  const others = parts.flatMap((part) =>
    part.node === 'compare' ? [...(isIt(part.left) ? [part.right] : []), ...(isIt(part.right) ? [part.left] : [])] : [],
  );
  const loops = parts.filter((part) => (part.node === 'any' || part.node === 'all') && isIt(part.over));
  const tested = parts.flatMap((part) => (part.node === 'instance' && isIt(part.of) ? [part.type.kind] : []));
  return {
    mentioned: parts.some(isIt),
    absences: [
      ...(qualities.includes('null') ? [{ kind: 'null' } as const] : []),
      ...(qualities.includes('undefined') ? [{ kind: 'null', form: 'undefined' } as const] : []),
    ],
    nullElement: loops.flatMap(partsOf).some(isNullTest),
    nonFinite: qualities.some((quality) => /nan|finite/.test(quality)),
    typeTest: tested.length > 0,
    counts: others.flatMap(partsOf).some(({ node }) => node === 'size'),
    equals: others.flatMap((other) => placeOf(other, callee) ?? []).filter((other) => other < at),
    kinds: [
      ...tested,
      ...others.map(({ type }) => type.kind),
      ...(qualities.includes('blank') ? (['string'] as const) : []),
      ...(loops.length > 0 ? (['list'] as const) : []),
    ],
  };
}
