import { splitOutside, standardTypes } from '../../contract-outlines';
import { type ValueKind, type ValueType, valueType } from '../../oracle-tree';

const namesByKind: Partial<Record<ValueKind, string>> = {
  void: 'none noreturn',
  boolean: 'bool boolean',
  integer: 'int integer',
  real: 'float number real decimal fraction',
  string: 'str string',
  list: 'list tuple sequence mutablesequence deque bytes bytearray',
  set: 'set frozenset abstractset mutableset',
  collection: 'collection',
  map: 'dict dictionary mapping mutablemapping defaultdict ordereddict counter',
  function: 'callable function',
  unknown: 'any object array_like ndarray dataframe series array scalar iterable',
};
const kinds = new Map(
  Object.entries(namesByKind).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as ValueKind])),
);

export const undeclared = valueType('unknown');

/** Reads an annotation, or a type as docstrings give it: `list of int, optional`. */
export function parsePythonType(written: string): ValueType {
  const text = written.replace(/^["']|["']$|`/g, '').trim();
  const bare = text.replace(/\s*[,(]\s*(optional|default)\b.*$/is, '');
  const union = /^(?:\w+\.)?(Optional|Union)\[(.*)\]$/s.exec(bare);
  const choices = union
    ? splitOutside(union[2] ?? '', ',')
    : splitOutside(
        splitOutside(bare, ',')
          .join('|')
          .replace(/(^|[\s|])or\s+/g, '|'),
        '|',
      );
  const present = choices.filter((each) => each !== 'None');
  if (union || choices.length > 1) {
    const types = present.map(parsePythonType);
    const numbers = types.every(({ kind }) => kind === 'integer' || kind === 'real');
    const [first = undeclared] = types;
    // A name or a function, as in "weight : str or callable", is no number whatever its description says.
    const names = types.every(({ kind }) => kind === 'string' || kind === 'function');
    const only = numbers ? valueType('real', 'float') : names ? valueType('object') : undeclared;
    const optional = union?.[1] === 'Optional' || present.length < choices.length;
    return { ...(types.length === 1 ? first : only), text, optional };
  }
  const [, path, list, elements] = /^([\w.]+)(?:\[(.*)\]|\s+of\s+(\w+?)s?)?$/s.exec(bare) ?? [];
  if (!path) return { ...undeclared, text };
  const name = path.split('.').at(-1) ?? '';
  // A class that is not found later counts as undeclared.
  const kind = kinds.get(name.toLowerCase()) ?? (/^[A-Z]\w/.test(name) ? 'object' : 'unknown');
  const given = splitOutside(list ?? elements ?? '', ',').filter((each) => each !== '...');
  const [first = undeclared, second = undeclared] = given.map(parsePythonType);
  if (kind === 'map') return valueType(kind, name, { text, key: first, element: second });
  return valueType(kind, name, { text, element: given.length === 1 ? first : undeclared });
}

export const pythonStandardTypes = standardTypes(
  {
    str: [
      'bool startswith(str) whether it starts or begins with the prefix',
      'bool endswith(str) whether it ends with the suffix',
      'bool isdigit() whether it is all digits',
      'bool isalpha() whether it is alphabetic',
      'bool isalnum() whether it is alphanumeric',
      'bool isascii() whether it is ascii',
      'bool isidentifier() whether it is a valid identifier',
      'bool islower() whether it is lowercase',
      'bool isupper() whether it is uppercase',
    ],
    Path: [
      'bool exists() whether the path exists',
      'bool is_dir() whether it is a directory or folder',
      'bool is_file() whether it is a regular file',
      'bool is_absolute() whether it is absolute',
    ],
    date: ['int year the year', 'int month the month', 'int day the day'],
    'datetime: date': ['int hour the hour', 'int minute the minute'],
  },
  parsePythonType,
);
