import type { RunEvent } from '../../../../engine/languages/observations';
import type { Variant } from '../../../../engine/languages/typescript/types/shapes';
import type { Slot } from '../slots/slots';

export interface Nature {
  /** Its declared type. */
  variant?: Variant;
  /** The prototype of the real class whose instance it is. */
  prototype?: object;
  /** The name of the missing class whose instance it is. */
  maker?: string;
  /** Calling it or its members does this to the outside. */
  effect?: RunEvent['kind'];
  isModule?: boolean;
  /** Gives the value that a field is declared with, where that is to be used. */
  initial?(name: string, self: object): { value: unknown } | undefined;
}

/** What is known of a stand-in, which its proxy does not show. */
export interface Invented {
  readonly key: string;
  readonly slot: Slot;
  readonly nature: Nature;
  /** By name. A deleted member is `absent`. */
  readonly assigned: Map<string, unknown>;
  readonly wasCalled: boolean;
  readonly isFunction: boolean;
  keyOf(name: string): string;
  belongsTo(value: object, key: string): void;
}

export const absent = Symbol('absent');
/** By proxy. */
export const inventions = new WeakMap<object, Invented>();

export const standInOf = (value: unknown): Invented | undefined => inventions.get(value as object);

/** A private name is a symbol here. In an imported module, a mark of its class follows it. */
export const nameOf = (key: string | symbol): string | undefined =>
  typeof key === 'string' ? key : Symbol.keyFor(key)?.startsWith('#') ? key.description?.split(' ')[0] : undefined;
