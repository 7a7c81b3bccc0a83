import { allows, anything, type Field, isOpen, type Shape, type Variant } from './shapes';

export const fieldsOf = (shape: Shape): Map<string, Field> =>
  new Map(shape().flatMap((each) => (each.kind === 'object' ? [...each.fields] : [])));

const keysOf = (shape: Shape): string[] =>
  shape().flatMap((each) => (each.kind === 'value' && 'value' in each.plan ? [String(each.plan.value)] : []));
const isNothing = (each: Variant) =>
  each.kind === 'none' || (each.kind === 'value' && each.plan.kind === 'literal' && each.plan.text === 'null');

/** The generic types of the standard library that the reader of written types knows. `[]` is an indexed access. */
export function utilityType(name: string, [first = anything, second = anything]: Shape[]): Variant[] | undefined {
  const withFields = (change: (name: string, field: Field) => Field | undefined): Variant[] =>
    first().map((each) => {
      if (each.kind !== 'object') return each;
      const changed = [...each.fields].flatMap(([key, field]): [string, Field][] => {
        const kept = change(key, field);
        return kept ? [[key, kept]] : [];
      });
      return { kind: 'object', fields: new Map(changed) };
    });
  const isInSecond = (each: Variant) =>
    second().some((other) => (each.kind === 'value' ? allows(other, each.plan) : other.kind === each.kind));
  switch (name) {
    case 'Array':
    case 'ReadonlyArray':
    case 'Iterable':
    case 'AsyncIterable':
    case 'ArrayLike':
      return [{ kind: 'list', of: first, isWider: name === 'AsyncIterable', isIterable: name === 'Iterable' }];
    case 'Set':
    case 'ReadonlySet':
      return [{ kind: 'set', of: first }];
    case 'Map':
    case 'ReadonlyMap':
      return [{ kind: 'map', key: first, of: second }];
    case 'Promise':
    case 'PromiseLike':
      return [{ kind: 'promise', of: first }];
    case 'PropertyKey':
      return [{ kind: 'str' }, { kind: 'number' }];
    case 'Function':
      return [{ kind: 'function', of: anything }];
    case 'Record': {
      const fields = keysOf(first).map((key): [string, Field] => [key, { shape: second, isOptional: false }]);
      return [
        fields.length > 0 ? { kind: 'object', fields: new Map(fields) } : { kind: 'dict', key: first, of: second },
      ];
    }
    case 'Readonly':
      return first();
    case 'Awaited':
      return first().flatMap((each) => (each.kind === 'promise' ? each.of() : [each]));
    case 'NonNullable':
      return first().filter((each) => !isNothing(each));
    case 'Partial':
    case 'Required':
      return withFields((_, field) => ({ ...field, isOptional: name === 'Partial' }));
    case 'Pick':
    case 'Omit':
      return withFields((key, field) => (keysOf(second).includes(key) === (name === 'Pick') ? field : undefined));
    case 'Extract':
    case 'Exclude':
      return isOpen(first()) ? anything() : first().filter((each) => isInSecond(each) === (name === 'Extract'));
    case '[]':
      return first().flatMap((each) => {
        if (each.kind === 'tuple') return each.elements.flatMap((element) => element());
        if (each.kind === 'object') return keysOf(second).flatMap((key) => (each.fields.get(key)?.shape ?? anything)());
        return 'of' in each ? each.of() : anything();
      });
    default:
      return undefined;
  }
}
