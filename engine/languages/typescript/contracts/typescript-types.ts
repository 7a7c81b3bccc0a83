import { splitOutside, standardTypes } from '../../contract-outlines';
import { type ValueKind, type ValueType, valueType } from '../../oracle-tree';

const kinds = new Map<string, ValueKind>([
  ['void', 'void'],
  ['never', 'void'],
  ['boolean', 'boolean'],
  ['number', 'real'],
  ['string', 'string'],
  ['Array', 'array'],
  ['ReadonlyArray', 'array'],
  ['Set', 'set'],
  ['ReadonlySet', 'set'],
  ['Map', 'map'],
  ['ReadonlyMap', 'map'],
  ['Function', 'function'],
  ['any', 'unknown'],
]);

export const untyped = valueType('unknown');
/** A type of which nothing but tests for null and for a type are sure to compile. */
export const opaque = (text: string): ValueType => valueType('object', '', { text });

/** Reads an annotation, or a JSDoc type. */
export function parseScriptType(written: string): ValueType {
  const text = written.replace(/^\s*:/, '').trim();
  if (text === '' || text === '*') return untyped;
  if (/^(asserts\s|\w+\s+is\s)/.test(text)) return parseScriptType(text.startsWith('asserts') ? 'void' : 'boolean');
  if (splitOutside(text.replaceAll('=>', '→'), '→').length > 1) return valueType('function', 'Function', { text });
  // JSDoc writes `?T`, `T?` and `T=` for a value that may be missing.
  const choices = splitOutside(text.replace(/^\?(.*)$|^(.*)[=?]$/s, '$1$2|null'), '|');
  const present = choices.filter((each) => each !== 'null' && each !== 'undefined');
  if (present.length !== 1) return { ...opaque(text), optional: present.length < choices.length };
  if (choices.length > 1) return { ...parseScriptType(present[0] ?? ''), text, optional: true };
  const bare = (present[0] ?? '').replace(/^readonly\s+/, '');
  if (bare.endsWith('[]') && !/^(keyof|typeof)\b|\bextends\b|&/.test(bare)) {
    return valueType('array', 'Array', {
      text,
      element: parseScriptType(bare.slice(0, -2).replace(/^\((.*)\)$/s, '$1')),
    });
  }
  const [, name, list] = /^([\w$]+)(?:\.?<(.*)>)?$/s.exec(bare) ?? [];
  if (!name || splitOutside(bare, '&').length > 1) return opaque(text);
  if (/^((Ui|I)nt|Float)\d+Array$/.test(name)) return valueType('array', name, { element: parseScriptType('number') });
  const kind = kinds.get(name) ?? 'object';
  const [first = untyped, second = untyped] = splitOutside(list ?? '', ',').map(parseScriptType);
  return valueType(kind, name, kind === 'map' ? { text, key: first, element: second } : { text, element: first });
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
  parseScriptType,
);
