// A test's own objects, which may come from another realm and may lead to whole libraries.
import { EventEmitter } from 'node:events';
import { inspect, types } from 'node:util';
import type { Snapshot } from '../../../../engine/languages/observations';
import type { Change } from '../../../../engine/languages/recording';
import { childrenOf, isElement } from '../../elements';
import { structureOf } from '../../structure';

type Fields = Record<string, unknown>;

const unseen = '(unseen)';
const isPlain = (value: object) => Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
const leafOf = (value: unknown) => inspect(value, { maxStringLength: 5000, breakLength: Number.POSITIVE_INFINITY });

/** `hidden` names the fields that the file's classes keep to themselves. */
export const liveSnapshot = (root: unknown, hidden: ReadonlySet<string>): Snapshot =>
  structureOf(root, {
    labelOf: (key, at, isOfSet) => (isOfSet ? String(at) : leafOf(key)),
    leafOf: (value) => (Object(value) === value ? undefined : leafOf(value)),
    partsOf(value, take) {
      const parts = partsOf(value, hidden);
      return typeof parts === 'string'
        ? parts
        : { ...parts, entries: parts.entries.map(([label, part]) => [label, take(part)]) };
    },
    cycle: (levelsUp) => `<cycle ${levelsUp} up>`,
    unseen,
  });

type Parts = Omit<Exclude<Snapshot, string>, 'entries'> & { entries: [string, unknown][] };

function partsOf(value: object, hidden: ReadonlySet<string>): string | Parts {
  if (typeof value === 'function') {
    const calls: unknown = Reflect.get(value, '_isMockFunction') && Reflect.get(value, 'mock')?.calls;
    return calls ? { type: 'Mock', entries: [['(calls)', calls]] } : unseen;
  }
  if (types.isDate(value) || types.isRegExp(value)) return leafOf(value);
  if (types.isTypedArray(value)) return { type: value.constructor.name, entries: [['(items)', [...value]]] };
  if (/^\[object URL(SearchParams)?\]$/.test(Object.prototype.toString.call(value)))
    return `URL(${leafOf(String(value))})`;
  if (types.isProxy(value) || value instanceof EventEmitter || Symbol.toStringTag in value) return unseen;
  const own = Object.entries(Object.getOwnPropertyDescriptors(value)).flatMap(([name, field]): [string, unknown][] =>
    field.enumerable || name === 'message' ? [[name, 'value' in field ? field.value : field.get]] : [],
  );
  // React's own fields lead to the whole tree that is being rendered.
  if ('$$typeof' in value) {
    const shown = isElement(value) ? { props: { ...value.props, children: childrenOf(value) } } : {};
    const fields = Object.entries({ ...Object.fromEntries(own), ...shown });
    return {
      type: 'Element',
      entries: fields.filter(([name]) => /^(type|key|props)$/.test(name)).map(([name, each]) => [`(${name})`, each]),
    };
  }
  if (isPlain(value)) return { type: '{}', entries: own };
  const labelOf = (name: string) => (name.startsWith('_') ? name : hidden.has(name) ? `_${name}` : `(${name})`);
  return { type: value.constructor?.name ?? 'Object', entries: own.map(([name, each]) => [labelOf(name), each]) };
}

/** A copy with one part changed. Only plain data is varied, since a class may have rules for its fields. */
export function varied(value: unknown, [label, ...rest]: string[], change: Change): unknown {
  if (label === undefined && change.kind === 'set') return change.value;
  if (label === undefined && change.kind === 'empty' && Array.isArray(value)) return value.slice(0, 0);
  if (label === undefined || typeof value !== 'object' || value === null) throw new RangeError('It cannot be varied.');
  if (Array.isArray(value) && rest.length === 0 && change.kind === 'drop')
    return value.filter((_, at) => at !== Number(label));
  if (!Array.isArray(value) && !isPlain(value)) throw new RangeError('It is no plain data.');
  const copy = Array.isArray(value) ? value.slice() : Object.assign(Object.create(Object.getPrototypeOf(value)), value);
  copy[label] = varied((value as Fields)[label], rest, change);
  return copy;
}
