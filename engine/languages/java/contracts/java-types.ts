import { splitOutside, standardTypes } from '../../contract-outlines';
import { type ValueKind, type ValueType, valueType } from '../../oracle-tree';

const namesByKind: Partial<Record<ValueKind, string>> = {
  void: 'void',
  boolean: 'boolean Boolean',
  integer: 'int long short byte Integer Long Short Byte',
  real: 'double float Double Float',
  character: 'char Character',
  string: 'String CharSequence StringBuilder StringBuffer',
  list: 'List ArrayList LinkedList Vector Stack AbstractList CopyOnWriteArrayList',
  set: 'Set HashSet TreeSet SortedSet NavigableSet LinkedHashSet EnumSet AbstractSet',
  collection: 'Collection AbstractCollection Queue Deque ArrayDeque PriorityQueue BlockingQueue AbstractQueue',
  map: 'Map HashMap TreeMap SortedMap NavigableMap LinkedHashMap AbstractMap Hashtable ConcurrentMap Properties',
};
const kinds = new Map(
  Object.entries(namesByKind).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind as ValueKind])),
);

const javaObject = valueType('object', 'Object');

export function parseJavaType(written: string): ValueType {
  const text = written
    .replace(/@[\w.]+(\([^)]*\))?|\bfinal\b/g, '')
    .replace(/\.\.\.$/, '[]')
    .trim();
  if (text.startsWith('?')) return /^\?\s+extends\b/.test(text) ? parseJavaType(text.slice(9)) : javaObject;
  if (text.endsWith(']')) {
    const element = parseJavaType(text.slice(0, text.lastIndexOf('[')));
    return valueType('array', `${element.name}[]`, { text, element });
  }
  const [, erased = '', list = ''] = /^([^<]*)(?:<([\s\S]*)>)?/.exec(text) ?? [];
  const name = erased.trim().split(/[.$]/).at(-1) ?? '';
  const kind = kinds.get(name) ?? 'object';
  const [first = javaObject, second = javaObject] = splitOutside(list, ',').map(parseJavaType);
  const type = valueType(kind, name, { text, nullable: kind === 'object' || !/^[a-z]/.test(name) });
  if (kind === 'map') return { ...type, key: first, element: second };
  return ['list', 'set', 'collection'].includes(kind) ? { ...type, element: first } : type;
}

const limits = (type: string) => [`${type} MAX_VALUE`, `${type} MIN_VALUE`];

export const javaStandardTypes = standardTypes(
  {
    Object: [],
    Cloneable: [],
    Comparable: [],
    CharSequence: [],
    Iterable: [],
    Throwable: ['Throwable getCause() the cause', 'String getMessage() the detail message'],
    'String: CharSequence Comparable': [
      'boolean startsWith(String) whether it starts or begins with the prefix',
      'boolean endsWith(String) whether it ends with the suffix',
    ],
    Number: [],
    'Boolean: Comparable': [],
    'Character: Comparable': [],
    'Byte: Number Comparable': limits('byte'),
    'Short: Number Comparable': limits('short'),
    'Integer: Number Comparable': limits('int'),
    'Long: Number Comparable': limits('long'),
    'Float: Number Comparable': limits('float'),
    'Double: Number Comparable': [...limits('double'), 'double POSITIVE_INFINITY', 'double NEGATIVE_INFINITY'],
    Class: [
      'boolean isInterface() whether it is an interface',
      'boolean isArray() whether it is an array class',
      'boolean isPrimitive() whether it is a primitive type',
      'boolean isEnum() whether it is an enum type',
    ],
    Thread: ['boolean isAlive() whether it is alive', 'boolean isDaemon() whether it is a daemon thread'],
    'Collection: Iterable': [],
    'List: Collection': [],
    'Set: Collection': [],
    Map: ['boolean containsValue(Object) whether it maps a key to the value'],
    Iterator: ['boolean hasNext() whether the iteration has more elements left remaining'],
    'ListIterator: Iterator': ['boolean hasPrevious() whether there is a previous element'],
    Enumeration: ['boolean hasMoreElements() whether it has more elements'],
    Optional: ['boolean isPresent() whether a value is present'],
    BitSet: ['boolean isEmpty() whether no bit is set', 'int cardinality() the number of bits set'],
    File: [
      'boolean exists() whether the file exists',
      'boolean isDirectory() whether it is a directory or folder',
      'boolean isFile() whether it is a regular file',
      'boolean isAbsolute() whether the path is absolute',
      'boolean canRead() whether it is readable',
      'boolean canWrite() whether it is writable',
    ],
    Path: ['boolean isAbsolute() whether the path is absolute'],
    URI: ['boolean isAbsolute() whether it is absolute'],
    Duration: ['boolean isNegative() whether it is negative', 'boolean isZero() whether it is zero'],
    'BigInteger: Number Comparable': ['int signum() the sign'],
    'BigDecimal: Number Comparable': ['int signum() the sign', 'int scale() the scale'],
    Buffer: [
      'boolean hasRemaining() whether elements remain',
      'boolean isReadOnly() whether it is read-only',
      'int remaining() the number of elements remaining',
      'int capacity() the capacity',
    ],
    'ByteBuffer: Buffer': [],
    'CharBuffer: Buffer': [],
  },
  parseJavaType,
);

/** Those of the standard types above that need no import. */
export const javaLang = new Set(
  `Object Cloneable Comparable CharSequence Iterable Throwable String Number Boolean Character Byte Short Integer Long
  Float Double Class Thread`.split(/\s+/),
);
