import { type Flow, note, suggest } from '../../uses/flow';
import { rolesFrom } from '../../uses/sequence-methods';
import type { PlainType } from '../../value-plans';

const words = (text: string) => text.split(' ');
const tableOf = <T>(...rows: [names: string, value: T][]): Map<string, T> =>
  new Map(rows.flatMap(([names, value]) => words(names).map((name): [string, T] => [name, value])));

const typeNames = tableOf<PlainType>(
  ['list List Sequence MutableSequence Iterable Collection', 'list'],
  ['dict Dict Mapping MutableMapping', 'dict'],
  ['set Set AbstractSet FrozenSet frozenset', 'set'],
  ['tuple Tuple', 'tuple'],
  ['str', 'str'],
  ['bytes', 'bytes'],
  ['bool', 'bool'],
  ['int Number Integral', 'int'],
  ['float Real', 'float'],
);

/** The code asks whether it is of a class. */
export function testedFor(flow: Flow, name: string | undefined): void {
  const type = typeNames.get(name?.split('.').at(-1) ?? '');
  suggest(flow, type);
  if (type) note(flow, 'tested', type);
  else if (name) note(flow, 'values', { kind: 'instance', type: name });
}

export const does = rolesFrom({
  counts: 'ljust rjust center zfill',
  splits: 'split rsplit partition rpartition splitlines',
  searches: 'find rfind index rindex count',
  answers: 'startswith endswith isdigit isnumeric isdecimal isalpha isalnum isupper islower isspace',
  prefix: 'startswith removeprefix',
  suffix: 'endswith removesuffix',
  tidies: 'lower upper casefold strip lstrip rstrip replace removeprefix removesuffix',
  adds: 'append add',
  sorts: 'sort',
  picks: 'pop popleft',
});

/** By function, or by module: the types of the positional arguments. The last stands for all that follow. */
export const argumentTypes = tableOf<PlainType[][]>(
  ['range chr hex bin oct random.randint random.randrange np.zeros np.ones np.empty np.arange np.eye', [['int']]],
  ['abs divmod pow time.sleep', [['int', 'float']]],
  ['int float', [['int', 'float', 'str'], ['int']]],
  ['open os.getenv urlparse urlsplit urljoin Path ord eval exec __import__ os.path.* textwrap.*', [['str']]],
  ['round', [['float', 'int'], ['int']]],
  ['math.*', [['float', 'int']]],
  ['base64.* hashlib.*', [['bytes']]],
  ['dict', [['dict']]],
);

/** By function or method: texts that it makes something of, and one that it refuses. */
export const textsFor = tableOf<string[]>(
  ['int float', ['3', '0', '-1', 'abc']],
  ['Decimal decimal.Decimal', ['3', '0.125', '2.5', '-1', 'abc']],
  ['json.loads ast.literal_eval eval', ['{"key": 1}', '[1, 2]', '{']],
  ['urlparse urlsplit', ['https://example.com/path?key=value']],
  [
    'mimetypes.guess_type os.path.splitext os.path.basename os.path.dirname os.path.split',
    ['notes.txt', 'folder/data.tar.gz', '.hidden'],
  ],
  ['ord', ['a']],
  ['.isdigit .isnumeric .isdecimal .isupper .isspace', ['12', 'AB', ' ']],
);

export const resultTypes = tableOf<PlainType>(
  ['input getpass getoutput read readline read_text', 'str'],
  ['check_output recv read_bytes', 'bytes'],
  ['readlines fetchall listdir', 'list'],
  ['system check_call getsize', 'int'],
);

/** It is written as JavaScript's, as far as the two differ in everyday use. */
export function patternOf(source: string, options: string): { source: string; flags: string } {
  const inline = /^\(\?([a-zA-Z]+)\)/.exec(source);
  const asks = (letter: string, name: string) =>
    inline?.[1]?.includes(letter) || new RegExp(`\\b(${letter.toUpperCase()}|${name})\\b`).test(options);
  const body = source.slice(inline?.[0].length);
  const spaced = /(\\.|\[(?:\\.|[^\]\\])*\])|\s+|#.*/g;
  return {
    source: (asks('x', 'VERBOSE') ? body.replace(spaced, '$1') : body)
      .replace(/\(\?P=(\w+)\)/g, '\\k<$1>')
      .replaceAll('(?P<', '(?<')
      .replace(/\\(.)/g, (whole, letter) => (letter === 'A' ? '^' : letter === 'Z' ? '$' : whole)),
    flags: [asks('i', 'IGNORECASE') && 'i', asks('m', 'MULTILINE') && 'm', asks('s', 'DOTALL') && 's']
      .filter(Boolean)
      .join(''),
  };
}
