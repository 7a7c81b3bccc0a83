import { types } from 'node:util';

// Tests replace these.
const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;
const { isProxy } = types;
const maxKeys = 24;
const maxTraits = 80;
const longestText = 40;

/** Notes what kind of value each argument is, and the keys of plain objects. It runs no getter and no trap. */
export function addTraits(traits: Set<string>, values: unknown[]): void {
  for (let position = 0; position < values.length && traits.size < maxTraits; position++) {
    const value = values[position];
    traits.add(`${position}:${kindOf(value)}`);
    if (typeof value === 'string' && value.length <= longestText) traits.add(`=${value}`);
    addKeys(traits, value, 1);
  }
}

function kindOf(value: unknown): string {
  if (!value || value === true) return String(value);
  if (typeof value !== 'object' || isProxy(value)) return typeof value;
  return Array.isArray(value) ? (value.length > 0 ? 'array' : '[]') : 'object';
}

function addKeys(traits: Set<string>, value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null || isProxy(value) || types.isModuleNamespaceObject(value)) return;
  const prototype = getPrototypeOf(value);
  if (prototype && (isProxy(prototype) || getPrototypeOf(prototype))) return;
  for (const key of keys(value).slice(0, maxKeys)) {
    const inner = getOwnPropertyDescriptor(value, key)?.value;
    if (inner !== undefined) traits.add(`.${key}`);
    if (depth > 0) addKeys(traits, inner, depth - 1);
  }
}
