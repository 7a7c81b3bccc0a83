import { standardTypes } from '../../contract-outlines';
import { type ValueKind, type ValueType, valueType } from '../../oracle-tree';

export const untyped = valueType('unknown');
/** A type of which nothing but tests for null and for a type are sure to compile. */
export const opaque = (text: string): ValueType => valueType('object', '', { text });

const runtimeKinds = new Map<string, ValueKind>([
  ['boolean', 'boolean'],
  ['number', 'real'],
  ['string', 'string'],
  ['Array', 'array'],
  ['Set', 'set'],
  ['Map', 'map'],
]);

/** The values that a name stands for at run time, after `typeof`, `instanceof` or `extends`. */
export function runtimeType(name: string): ValueType {
  const kind = runtimeKinds.get(name) ?? 'object';
  return valueType(kind, name, { element: untyped, key: kind === 'map' ? untyped : undefined });
}

export const scriptStandardTypes = standardTypes(
  {
    string: [
      'boolean startsWith(string) whether it starts or begins with the prefix',
      'boolean endsWith(string) whether it ends with the suffix',
    ],
    Number: ['number MAX_SAFE_INTEGER', 'number MIN_SAFE_INTEGER', 'number MAX_VALUE', 'number EPSILON'],
    RegExp: ['boolean global whether it has the global flag', 'boolean sticky whether it is sticky'],
    AbortSignal: ['boolean aborted whether it is aborted'],
    ArrayBuffer: ['number byteLength the length in bytes'],
    URL: ['string protocol the protocol', 'string hostname the host name'],
  },
  runtimeType,
);
