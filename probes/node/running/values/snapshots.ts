import { inspect, types } from 'node:util';
import type { Snapshot } from '../../../../engine/languages/observations';
import { childrenOf, isElement } from '../../elements';
import { type Sight, sequenceOf, structureOf } from '../../structure';
import { routesOf } from '../adapters/express';
import { isSchema } from '../adapters/zod/forms';
import { tagOf } from '../outside/elements';
import type { Fields } from '../source/fields';
import { nameOf, standInOf } from './invented';
import { digest, quote, withoutInternals, withoutWording } from './keys';

/** The real one. During a run, the text of the code's own functions is hidden. */
const { toString: textOfFunction } = Function.prototype;
const longestShown = 300;

/** What a caller sees of an instance, in place of its private fields. */
interface PublicView {
  hides(value: object, name: string): boolean;
  answersOf(value: object, take: (answer: unknown) => Snapshot): [string, Snapshot][];
}

/** How the current run sees the instances of classes. */
export const viewpoint: { fields?: Fields; view?: PublicView } = {};

/** What a generator gave, in order. */
export class Yielded extends Array<unknown> {
  returned: unknown;

  get [Symbol.toStringTag](): string {
    return 'Generator';
  }
}

const sight: Sight = {
  labelOf: (key) => spell(key),
  leafOf(value) {
    const standIn = standInOf(value);
    if (standIn) return `<${standIn.key}>`;
    return (typeof value === 'object' && value !== null) || routesOf(value) ? undefined : leafOf(value);
  },
  partsOf,
  cycle: (levelsUp) => `(the value ${levelsUp} up)`,
  unseen: '…',
};

/** A value by its structure. Its leaves are written as literals, and a stand-in as its key between `<` and `>`. */
export const snapshot = (root: unknown): Snapshot =>
  root instanceof Object || typeof root === 'object' ? structureOf(root, sight) : leafOf(root);

function leafOf(value: unknown): string {
  if (typeof value === 'string')
    return quote(
      value.length > 5000
        ? `${value.slice(0, 5000)}… ${digest(value)}`
        : value.length > 15
          ? withoutWording(value)
          : value,
    );
  if (typeof value === 'function') return '(a function)';
  return typeof value === 'bigint' ? `${value}n` : Object.is(value, -0) ? '-0' : String(value);
}

function partsOf(value: object, take: (part: unknown) => Snapshot): Snapshot {
  const routes = routesOf(value)?.map(({ name, made }) => (made ? `${name}: ${made}` : name));
  if (routes) return sequenceOf('Routes', routes, take);
  if (value instanceof Yielded) {
    const entries = Array.from(value, (item, at): [string, Snapshot] => [String(at), take(item)]);
    if (value.returned !== undefined) entries.push(['return', take(value.returned)]);
    return { type: 'Generator', shape: 'sequence', entries };
  }
  if (isElement(value)) {
    const { children: _, ...props } = value.props;
    const entries: [string, unknown][] = Object.entries({ key: value.key ?? undefined, ...props }).filter(
      ([, each]) => each !== undefined,
    );
    const children = childrenOf(value);
    if (children.length > 0) entries.push(['children', children]);
    return { type: `<${tagOf(value)}>`, entries: entries.map(([name, each]) => [name, take(each)]) };
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype === Object.prototype) return { type: '{}', entries: fieldsOf(value, take) };
  // It lacks `toString` and the like, which is why code asks for one.
  if (prototype === null) return { type: 'Object.create(null)', entries: fieldsOf(value, take) };
  if (types.isDate(value)) return `new Date(${Number.isNaN(value.getTime()) ? 'NaN' : quote(value.toISOString())})`;
  if (types.isRegExp(value)) return String(value);
  if (value instanceof URL || value instanceof URLSearchParams)
    return `new ${value.constructor.name}(${quote(String(value))})`;
  const message = partsOfMessage(value);
  if (message) return { type: value.constructor.name, entries: message.map(([name, each]) => [name, take(each)]) };
  if (types.isBoxedPrimitive(value)) return `Object(${leafOf(value.valueOf())})`;
  if (types.isTypedArray(value)) return sequenceOf(value.constructor.name, value, take);
  // It fills in caches of its own as it is used.
  if (isSchema(value)) return '(a schema)';
  if (types.isPromise(value)) return '(a promise)';
  if (/ Iterator$/.test(Reflect.get(Object.getPrototypeOf(value) ?? {}, Symbol.toStringTag) ?? ''))
    return '(an iterator)';
  const maker = Object.getOwnPropertyDescriptor(prototype ?? {}, 'constructor')?.value;
  const { fields, view } = viewpoint;
  const own = fieldsOf(value, take, (name) => fields?.isOneSided(name) || view?.hides(value, name));
  return {
    type: typeof maker === 'function' && maker !== Object && !standInOf(maker) ? maker.name : '{}',
    entries: [
      ...own.map(([name, each]): [string, Snapshot] => [fields?.nameOf(name) ?? name, each]),
      ...(view?.answersOf(value, take) ?? []),
      ...(Reflect.ownKeys(value).length === 0 && typeof maker === 'function' && /\.#\w/.test(textOfFunction.call(maker))
        ? contentOf(value, take)
        : []),
    ],
  };
}

/** A package's `#private` fields cannot be read, but most such classes say what they hold. */
function contentOf(value: object, take: (part: unknown) => Snapshot): [string, Snapshot][] {
  const { toJSON, toString: toText } = value as { toJSON?(): unknown; toString(): string };
  if (standInOf(toJSON) || standInOf(toText)) return [];
  if (typeof toJSON === 'function') return [['toJSON()', take(toJSON.call(value))]];
  if (Symbol.iterator in value && !('next' in value)) return [['entries()', take([...(value as Iterable<unknown>)])]];
  return typeof toText === 'function' && toText !== Object.prototype.toString
    ? [['toString()', take(toText.call(value))]]
    : [];
}

function fieldsOf(
  value: object,
  take: (part: unknown) => Snapshot,
  isHidden?: (name: string) => unknown,
): [string, Snapshot][] {
  const entries: [string, Snapshot][] = [];
  for (const key of Reflect.ownKeys(value)) {
    const [name, property] = [nameOf(key), Object.getOwnPropertyDescriptor(value, key)];
    // Spreading an instance copies its private fields only because they are symbols here.
    if (typeof key === 'symbol' && Object.getPrototypeOf(value) === Object.prototype) continue;
    if (
      name !== undefined &&
      !isHidden?.(name) &&
      (property?.enumerable || (value instanceof Error && name === 'message'))
    )
      entries.push([name, property?.get ? '(a getter)' : take(property?.value)]);
  }
  return entries;
}

/** A response's text can only be awaited, so the run reads it beforehand. */
export const bodies = new WeakMap<object, unknown>();

/** The classes of `fetch` keep their contents hidden. They are known by their tags, since naming them loads them. */
function partsOfMessage(value: object): [string, unknown][] | undefined {
  const tag = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(value) ?? {}, Symbol.toStringTag)?.value;
  if (tag === 'Headers' || tag === 'FormData') return [...(value as Headers)];
  if (tag !== 'Request' && tag !== 'Response') return undefined;
  const { url, method, status, headers } = value as Request & Response;
  return Object.entries(tag === 'Request' ? { url, method, headers } : { status, headers, body: bodies.get(value) });
}

/** A value as it stands in a key. Equal values are spelled alike. */
export function spell(value: unknown): string {
  const write = (each: Snapshot): string => {
    if (typeof each === 'string') return /^<.*>$/s.test(each) ? each.slice(1, -1) : each;
    const parts = each.entries.map(([label, part]) => (each.shape === 'sequence' ? '' : `${label}: `) + write(part));
    const inside = (each.shape === 'sequence' ? parts : parts.sort()).join(', ');
    return each.type === '[]' ? `[${inside}]` : each.type === '{}' ? `{${inside}}` : `${each.type}(${inside})`;
  };
  return write(snapshot(value));
}

/** For people. Where it is a literal, it can be pinned as it stands. */
export function show(value: unknown): string {
  let text: string;
  try {
    const limits = { depth: 4, breakLength: Number.POSITIVE_INFINITY, compact: true, maxArrayLength: 30 };
    text = value instanceof Yielded ? `a generator of ${inspect([...value], limits)}` : inspect(value, limits);
  } catch {
    text = '(unreadable)';
  }
  text = withoutInternals(text);
  return text.length > longestShown ? `${text.slice(0, longestShown)}…` : text;
}
