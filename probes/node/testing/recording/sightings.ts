import { types } from 'node:util';
import type { ObjectSeen, Seen, StepEvent } from '../../../../engine/languages/step-record';
import { sightOf } from '../adapters/adapters';
import { isPlain, ownFields } from '../adapters/sight';
import { show } from './values';

type Description = Omit<ObjectSeen, 'is' | 'id' | 'since'>;
interface Known {
  id: number;
  tick?: number;
  last?: string;
}

const mostParts = 30;
const mostObjectsALook = 25;
// Tests replace this.
const { stringify } = JSON;

/** Looks at values one level at a time, and tells of each object when it is new or has changed. */
export class Sightings {
  private readonly known = new WeakMap<object, Known>();
  private count = 0;
  private waiting = new Set<object>();

  constructor(private readonly events: StepEvent[]) {}

  /** A plain value's text, or an object's number. The object is looked at in the next `look`. */
  note(value: unknown): Seen {
    if (typeof value === 'function' && !sightOf(value)) return '<function>';
    if ((typeof value !== 'object' && typeof value !== 'function') || value === null) return show(value);
    const known = this.known.get(value) ?? { id: this.count++ };
    this.known.set(value, known);
    if (this.waiting.size < mostObjectsALook) this.waiting.add(value);
    return known.id;
  }

  look(tick: number): void {
    for (const value of this.waiting) {
      const known = this.known.get(value);
      if (!known) continue;
      const description = this.describe(value);
      const text = stringify(description);
      if (text !== known.last) this.events.push({ is: 'object', id: known.id, since: known.tick, ...description });
      known.last = text;
      known.tick = tick;
    }
    this.waiting = new Set();
  }

  /** No getter is called, and no proxy asked. */
  private describe(value: object): Description {
    if (types.isProxy(value)) return { type: 'Proxy', shape: 'opaque', text: '<proxy>', parts: [] };
    const type = isPlain(value) || Array.isArray(value) ? '' : String(Object.getPrototypeOf(value)?.constructor?.name);
    const sight = sightOf(value);
    if (sight) return { type, shape: 'opaque', text: sight.text, parts: this.parts(sight.parts ?? []) };
    if (Array.isArray(value)) {
      const items = Array.prototype.slice.call(value, 0, mostParts);
      return { type, shape: 'list', parts: this.parts(Object.entries(items)), size: value.length };
    }
    if (types.isMap(value) || types.isSet(value)) {
      const entries: [string, unknown][] = [];
      for (const [key, part] of value.entries()) {
        if (entries.length === mostParts) break;
        entries.push([types.isSet(value) ? `${entries.length}` : typeof key === 'string' ? key : show(key), part]);
      }
      return { type, shape: types.isSet(value) ? 'list' : 'map', parts: this.parts(entries) };
    }
    if (types.isPromise(value)) return { type: 'Promise', shape: 'opaque', text: '<promise>', parts: [] };
    const isWhole = [types.isNativeError, types.isDate, types.isRegExp, ArrayBuffer.isView].some((is) => is(value));
    if (isWhole) return { type, shape: 'opaque', text: show(value), parts: [] };
    const fields = ownFields(value, mostParts);
    const size = isPlain(value) ? Object.getOwnPropertyNames(value).length : undefined;
    return { type, shape: type ? 'fields' : 'map', parts: this.parts(fields), size };
  }

  private parts(entries: [string, unknown][]): ObjectSeen['parts'] {
    return entries.map(([key, part]) => [key, this.note(part)]);
  }
}
