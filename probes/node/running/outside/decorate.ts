import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { standInOf } from '../values/invented';
import { World } from '../values/world';

type Callable = (...given: unknown[]) => unknown;

interface Decorator {
  name: string;
  given?(): unknown[];
  make(...given: unknown[]): Callable;
}

/** What some decorators stand on. */
export interface Place {
  kind: 'class' | 'method' | 'get' | 'set' | 'field' | 'parameter';
  key?: string;
  isStatic?: boolean;
  index?: number;
  decorators: Decorator[];
}

/** A decorator that left its subject as it was. It speaks to a framework, which no run calls. */
export interface Mark {
  place: Place;
  name: string;
  given: unknown[];
}

export interface Decorated {
  made: Callable;
  marks: Mark[];
  /** The decorators that could not be applied in full. */
  failures: [member: string | undefined, reason: string][];
}

const standardKinds = { class: 'class', method: 'method', get: 'getter', set: 'setter', field: 'field', parameter: '' };
const legacyFolders = new Map<string, boolean>();

/** Whether a configuration around a file asks for TypeScript's older form of decorators. */
function isLegacy(folder: string): boolean {
  const asks = (name: string) =>
    existsSync(join(folder, name)) &&
    /"experimentalDecorators"\s*:\s*true/.test(readFileSync(join(folder, name), 'utf8'));
  const known =
    legacyFolders.get(folder) ??
    (['tsconfig.json', 'tsconfig.base.json', 'jsconfig.json'].some(asks) ||
      (dirname(folder) !== folder && isLegacy(dirname(folder))));
  legacyFolders.set(folder, known);
  return known;
}

/** Applies decorators as the compiler's output would, the innermost first. */
export function decorate(path: string, first: Callable, places: Place[]): Decorated {
  const decorated: Decorated = { made: first, marks: [], failures: [] };
  const isOlder = isLegacy(dirname(path)) || places.some(({ kind }) => kind === 'parameter');
  for (const place of places) {
    for (const { name, given: read, make } of [...place.decorators].reverse()) {
      try {
        const given = read?.() ?? [];
        const decorator = make(...given);
        const apply = isOlder || decorator.length > 2 ? applyOlder : applyStandard;
        if (standInOf(decorator) || !apply(decorator, place, decorated)) decorated.marks.push({ place, name, given });
      } catch (error) {
        if (World.current?.ending) throw error;
        // Only one on a method stands between a caller and the code.
        if (place.kind === 'method') decorated.failures.push([place.key, `@${name} failed with ${String(error)}`]);
        else decorated.marks.push({ place, name, given: [] });
      }
    }
  }
  return decorated;
}

const holderOf = ({ isStatic, key }: Place, { made }: Decorated): object =>
  isStatic || key === undefined ? made : made.prototype;

/** True if it replaced its subject. */
function applyOlder(decorator: Callable, place: Place, decorated: Decorated): boolean {
  const { kind, key = '', index } = place;
  const holder = holderOf(place, decorated);
  if (kind === 'class') return replaceClass(decorator(holder), decorated);
  if (kind === 'parameter') {
    decorator(holder, place.key, index);
    return false;
  }
  const before = Object.getOwnPropertyDescriptor(holder, key);
  const given = before && { ...before };
  const answer = decorator(holder, key, given);
  const after = answer instanceof Object && !standInOf(answer) ? (answer as PropertyDescriptor) : given;
  if (after) Object.defineProperty(holder, key, after);
  const now = Object.getOwnPropertyDescriptor(holder, key);
  return (['value', 'get', 'set'] as const).some((part) => now?.[part] !== before?.[part]);
}

function applyStandard(decorator: Callable, place: Place, decorated: Decorated): boolean {
  const { kind, key = decorated.made.name, isStatic = false } = place;
  const holder = holderOf(place, decorated);
  const part = kind === 'get' || kind === 'set' ? kind : 'value';
  const subject = kind === 'class' ? holder : Object.getOwnPropertyDescriptor(holder, key)?.[part];
  const addInitializer = () =>
    decorated.failures.push([key, `the initializer that a decorator adds to ${key} was not run`]);
  const context = {
    kind: standardKinds[kind],
    name: key,
    static: isStatic,
    private: false,
    metadata: {},
    addInitializer,
  };
  const answer = decorator(subject, context);
  if (kind === 'class') return replaceClass(answer, decorated);
  if (typeof answer !== 'function' || answer === subject) return false;
  if (kind === 'field') addInitializer();
  else Object.defineProperty(holder, key, { [part]: answer });
  return true;
}

function replaceClass(answer: unknown, decorated: Decorated): boolean {
  if (typeof answer !== 'function' || standInOf(answer) || answer === decorated.made) return false;
  decorated.made = answer as Callable;
  return true;
}
