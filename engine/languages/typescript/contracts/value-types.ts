import type { Member } from '../../contracts';
import { type ValueKind, type ValueType, valueType } from '../../oracle-tree';
import { type Field, type Shape, typedArrays, type Variant } from '../types/shapes';
import { nullPlan } from '../uses/known-members';
import { opaque, runtimeType, untyped } from './typescript-types';

const deepest = 2;
const mostMembers = 60;
const plainNames: Record<string, string> = {
  str: 'string',
  number: 'number',
  int: 'number',
  float: 'number',
  bool: 'boolean',
};

/** What an assertion may take for granted of every value that a shape allows. */
export function valueTypeOf(shape: Shape, depth = 0): ValueType {
  const choices = shape();
  if (choices.every(({ kind }) => kind === 'none')) return valueType('void', 'void');
  const present = choices.filter((each) => each.kind !== 'none' && !(each.kind === 'value' && each.plan === nullPlan));
  const types = present.map((each) => valueTypeOfOne(each, depth));
  const [first = opaque('')] = types;
  const isUniform =
    types.length === 1 || types.every(({ kind }) => kind === first.kind && /^(string|real|boolean)$/.test(kind));
  return { ...(isUniform ? first : opaque('')), optional: present.length < choices.length };
}

/** With no fields, and nothing of what its elements are unless they are numbers. */
export function outermostTypeOf(shape: Shape): ValueType {
  const { kind, name, element } = valueTypeOf(shape, deepest);
  return valueType(kind, name, { element: element?.kind === 'real' ? element : untyped });
}

function valueTypeOfOne(variant: Variant, depth: number): ValueType {
  const plain = plainNames[variant.kind === 'value' ? variant.plan.kind : variant.kind];
  if (plain) return runtimeType(plain);
  if (depth > deepest) return opaque('');
  const holding = (kind: ValueKind, name: string, element: Shape, key?: Shape) =>
    valueType(kind, name, {
      text: '',
      element: valueTypeOf(element, depth + 1),
      key: key && valueTypeOf(key, depth + 1),
    });
  switch (variant.kind) {
    case 'function':
      return valueType('function', 'Function');
    case 'list':
      return variant.isArray ? holding('array', 'Array', variant.of) : opaque('');
    case 'tuple':
      return holding('array', 'Array', () => variant.elements.flatMap((each) => each()));
    case 'set':
      return holding('set', 'Set', variant.of);
    case 'map':
      return holding('map', 'Map', variant.of, variant.key);
    case 'builtin':
      return typedArrays.test(variant.name)
        ? valueType('array', variant.name, { text: '', element: runtimeType('number') })
        : { ...runtimeType(variant.name), text: '' };
    case 'object':
      return { ...opaque(''), fields: depth < deepest ? membersOf(variant.fields, depth + 1) : [] };
    default:
      return opaque('');
  }
}

function membersOf(fields: Map<string, Field>, depth: number): Member[] {
  return [...fields]
    .filter(([name, { isMethod, isHidden }]) => /^[a-z]\w*$/i.test(name) && !isMethod && !isHidden)
    .slice(0, mostMembers)
    .map(([name, { shape }]) => ({ name, type: valueTypeOf(shape, depth), isStatic: false, isPure: true, doc: '' }));
}
