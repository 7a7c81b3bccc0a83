import type { ValuePlan } from '../../value-plans';

/** A declared type, as the kinds of value that it allows. It is worked out on demand, since types may be recursive. */
export type Shape = () => Variant[];

export interface Field {
  shape: Shape;
  isOptional: boolean;
  /** It was declared as a method, so it may need its `this`. */
  isMethod?: boolean;
  /** It is private or protected. */
  isHidden?: boolean;
}

/** The file that declares a class, and its name there. */
export interface Origin {
  from: string;
  name: string;
}

interface ObjectVariant {
  kind: 'object';
  fields: Map<string, Field>;
  className?: string;
  origin?: Origin;
}

export type Variant = {
  /** The type excludes some of these values, as a brand does. */
  isWider?: boolean;
} & (
  | { kind: 'none' | 'bool' | 'number' | 'str' }
  /** Unless it `isDeclared`, the type is missing or could not be worked out. */
  | { kind: 'any'; isDeclared?: boolean; isVariable?: boolean }
  /** A `member` is one of an enum, as in `Tier.Gold`. */
  | { kind: 'value'; plan: ValuePlan; member?: string }
  /** With `isIterable`, it may be any iterable, also one that can be read only once. With `isArray`, it is surely an array. */
  | { kind: 'list' | 'set' | 'promise'; of: Shape; isIterable?: boolean; isArray?: boolean }
  /** Where it has several signatures, `overload` gives the result for a number of arguments. */
  | { kind: 'function'; of: Shape; overload?: (count: number) => Shape }
  | { kind: 'dict' | 'map'; key: Shape; of: Shape }
  | { kind: 'tuple'; elements: Shape[] }
  | { kind: 'builtin'; name: string }
  | ObjectVariant
);

export const anything: Shape = () => [{ kind: 'any' }];
export const declaredAnything: Shape = () => [{ kind: 'any', isDeclared: true }];
export const typeVariable: Shape = () => [{ kind: 'any', isDeclared: true, isVariable: true }];
export const anyObject: Variant[] = [{ kind: 'dict', key: () => [{ kind: 'str' }], of: declaredAnything }];
export const widened = (variants: Variant[]): Variant[] => variants.map((each) => ({ ...each, isWider: true }));
export const typedArrays = /^((Ui|I)nt(8|16|32)|Float(32|64))Array$/;
export const builtinTypes = new RegExp(
  '^(Date|RegExp|(Type|Range|Syntax)?Error|URL|URLSearchParams|Buffer|ArrayBuffer|AbortSignal|' +
    `Headers|Request|Response|WeakMap|WeakSet|Symbol)$|${typedArrays.source}`,
);

export function once(work: () => Variant[]): Shape {
  let variants: Variant[] | undefined;
  return () => {
    if (variants) return variants;
    // A type that is defined as itself allows anything.
    variants = anything();
    variants = work();
    return variants;
  };
}

export function valueVariant(value: string | number | boolean): Extract<Variant, { kind: 'value' }> {
  if (typeof value === 'string') return { kind: 'value', plan: { kind: 'str', value } };
  if (typeof value === 'boolean') return { kind: 'value', plan: { kind: 'bool', value } };
  return { kind: 'value', plan: { kind: Number.isInteger(value) ? 'int' : 'float', value } };
}

export const bigIntegers: Variant[] = ['2n', '0n', '-1n'].map((text) => ({
  kind: 'value',
  plan: { kind: 'literal', text },
}));
export const isOpen = (variants: Variant[]): boolean => variants.some(({ kind }) => kind === 'any');

const kindOfPlan: Partial<Record<ValuePlan['kind'], Variant['kind']>> = { int: 'number', float: 'number' };

/** Whether a variant allows a value that a plan spells out. */
export function allows(variant: Variant, plan: ValuePlan): boolean {
  if (variant.kind === 'value') return JSON.stringify(variant.plan) === JSON.stringify(plan);
  return variant.kind === (kindOfPlan[plan.kind] ?? plan.kind) && variant.kind !== 'object' && variant.kind !== 'tuple';
}

/** What two versions of a type both allow. If that is nothing, the first decides, as its callers do. */
export function meet(first: Shape, second: Shape): Shape {
  return once(() => {
    const [old, now] = [first(), second()];
    if (isOpen(old) || isOpen(now)) return isOpen(old) ? now : old;
    const common = old.flatMap((each): Variant[] => {
      if (each.kind === 'value') return now.some((other) => allows(other, each.plan)) ? [each] : [];
      const [peers, own] = [now, old].map((all) => all.filter(({ kind }) => kind === each.kind));
      const [peer] = peers ?? [];
      if (!peer) return now.filter((other) => other.kind === 'value' && allows(each, other.plan));
      if (peers?.length !== 1 || own?.length !== 1) return [each];
      if ('of' in each && 'of' in peer) return [{ ...each, of: meet(each.of, peer.of) }];
      return each.kind === 'object' && peer.kind === 'object'
        ? [{ ...each, fields: joinFields(each.fields, peer.fields) }]
        : [each];
    });
    return common.length > 0 ? common : old;
  });
}

/** The fields of an object that has both types. */
function joinFields(first: Map<string, Field>, second: Map<string, Field>): Map<string, Field> {
  const fields = new Map([...second, ...first]);
  for (const [name, field] of first) {
    const other = second.get(name);
    if (other)
      fields.set(name, {
        ...field,
        shape: meet(field.shape, other.shape),
        isOptional: field.isOptional && other.isOptional,
      });
  }
  return fields;
}
