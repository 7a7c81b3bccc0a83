import type { ObjectSeen, Seen } from '../../../languages/step-record';
import { clip } from '../../../reports/clip';

interface Version {
  tick: number;
  object: ObjectSeen;
  parts: Map<string, Seen>;
}

const mostShown = 8;
const deepestShown = 2;
const longestShown = 300;
const mostSearched = 40;

/** The objects of a recorded run, as they stood at each tick. */
export class Heap {
  private readonly versions = new Map<number, Version[]>();

  /** Returns the keys whose parts have changed. `*` stands for a change that only its text shows. */
  note(object: ObjectSeen, tick: number): string[] {
    const versions = this.versions.get(object.id) ?? [];
    const old = versions.at(-1);
    const parts = new Map(object.parts);
    this.versions.set(object.id, versions);
    versions.push({ tick, object, parts });
    if (!old) return [];
    const keys = [...new Set([...parts.keys(), ...old.parts.keys()])];
    const changed = keys.filter((key) => parts.get(key) !== old.parts.get(key));
    return changed.length > 0 ? changed : ['*'];
  }

  firstSeen(id: number): number | undefined {
    return this.versions.get(id)?.[0]?.tick;
  }

  at(value: Seen | undefined, tick: number): Version | undefined {
    return typeof value === 'number' ? this.versions.get(value)?.findLast((each) => each.tick <= tick) : undefined;
  }

  partAt(value: Seen | undefined, path: readonly string[], tick: number): Seen | undefined {
    return path.reduce((owner, key) => this.at(owner, tick)?.parts.get(key), value);
  }

  /** The objects that were seen before this one, and have the same plain value for a key. */
  earlierTwins(id: number, key: string, tick: number): number[] {
    const value = this.partAt(id, [key], tick);
    const ids = typeof value === 'string' ? [...this.versions.keys()] : [];
    return ids.slice(0, ids.indexOf(id)).filter((other) => this.partAt(other, [key], tick) === value);
  }

  /** Whether the object is known to have no such part. */
  lacks(value: Seen | undefined, key: string, tick: number): boolean {
    const version = this.at(value, tick);
    if (!version || version.object.size !== version.parts.size || version.parts.has(key)) return false;
    return version.object.shape !== 'list' || /^\d+$/.test(key);
  }

  /** Whether a value is a library's client or a bundle of functions, which tells a reader nothing. */
  isTool(value: Seen | undefined, tick: number): boolean {
    const { shape, parts = [] } = this.at(value, tick)?.object ?? {};
    const functions = parts.filter(([, part]) => typeof part === 'string' && part.startsWith('<function'));
    return parts.length === 0 ? shape === 'opaque' : shape !== 'list' && functions.length * 2 > parts.length;
  }

  /** The nearest objects that a value holds, itself first, each with the path to it. */
  within(value: Seen | undefined, tick: number, isWanted: (id: number) => boolean = () => true): Map<number, string[]> {
    const found = new Map<number, string[]>(typeof value === 'number' && isWanted(value) ? [[value, []]] : []);
    for (const [id, path] of found) {
      for (const [key, part] of this.at(id, tick)?.parts ?? []) {
        const isNew = typeof part === 'number' && !found.has(part) && isWanted(part);
        if (isNew && found.size < mostSearched) found.set(part, [...path, key]);
      }
    }
    return found;
  }

  show(value: Seen, tick: number): string {
    return clip(this.textOf(value, tick, 0), longestShown);
  }

  private textOf(value: Seen, tick: number, depth: number): string {
    if (typeof value === 'string') return value;
    const version = this.at(value, tick);
    if (!version) return '…';
    const { type, shape, text, size, parts } = version.object;
    if (text !== undefined) return text;
    const items = parts.slice(0, depth > deepestShown ? 0 : mostShown).map(([key, part]) => {
      const label = shape === 'list' ? '' : shape === 'map' ? `${key}: ` : `${key}=`;
      return label + this.textOf(part, tick, depth + 1);
    });
    const more = (size ?? parts.length) - items.length;
    if (more > 0) items.push(items.length > 0 ? `… ${more} more` : '…');
    const [opening, closing] = shape === 'list' ? '[]' : shape === 'map' ? '{}' : '()';
    return `${type}${opening}${items.join(', ')}${closing}`;
  }
}
