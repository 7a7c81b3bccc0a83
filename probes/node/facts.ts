// Lists what a test could assert of a value: expressions that lead into it, each with a literal that it equals.
import type { Fact } from '../../engine/languages/test-writer';

export type Part = [expression: string, value: unknown];

/** How one kind of run looks at its values. */
export interface Surveyor {
  mostParts: number;
  /** The variable that stands for a value. It may throw for one that has no literal. */
  nameOf(value: unknown): string | undefined;
  partsOf(expression: string, value: unknown): Part[];
}

const mostItems = 60;
const deepest = 7;
const longest = 2000;
const isName = (text: string) => /^[\p{L}_$][\p{L}\d_$]*$/u.test(text);
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);
const isPlain = (value: object) =>
  tagOf(value) === 'Object' && Object.getPrototypeOf(value)?.constructor?.name === 'Object';

export function attempt<T>(read: () => T): T[] {
  try {
    return [read()];
  } catch {
    return [];
  }
}

/** The plainest come first. */
export function factsOf(root: Part, surveyor: Surveyor): Fact[] {
  const facts: Fact[] = [];
  const seen = new Set<unknown>();
  const pending = [{ part: root, depth: 0 }];
  for (const { part, depth } of pending) {
    const [expression, value] = part;
    for (const literal of attempt(() => literalOf(value, surveyor, false, 0))) {
      if (literal.length <= longest && literal !== expression)
        facts.push({ expression, literal, likeness: literalOf(value, surveyor, true, 0) });
    }
    if (depth >= deepest || pending.length > surveyor.mostParts || seen.has(value)) continue;
    if (Object(value) === value) seen.add(value);
    for (const inner of attempt(() => surveyor.partsOf(expression, value)).flat())
      pending.push({ part: inner, depth: depth + 1 });
  }
  return facts;
}

/** A loose one is the same for any two values that are deeply equal. */
function literalOf(value: unknown, surveyor: Surveyor, isLoose: boolean, depth: number): string {
  const inner = (each: unknown) => literalOf(each, surveyor, isLoose, depth + 1);
  const listed = (items: string[]) => (isLoose ? items.toSorted() : items).join(', ');
  const name = surveyor.nameOf(value);
  if (name) return name;
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (Object(value) !== value && typeof value !== 'symbol') return Object.is(value, -0) ? '-0' : String(value);
  if (typeof value !== 'object' || !value || depth > deepest || '$$typeof' in value)
    throw new RangeError('It has no literal.');
  if (Array.isArray(value)) return `[${Array.from(value, inner).join(', ')}]`;
  if (tagOf(value) === 'Date') return `new Date(${JSON.stringify((value as Date).toISOString())})`;
  if (/^(Map|Set)$/.test(tagOf(value)))
    return `new ${tagOf(value)}([${listed(Array.from(value as Set<unknown>, inner))}])`;
  if (!isPlain(value)) throw new RangeError('It has no literal.');
  const entries = Object.entries(value).map(
    ([key, each]) => `${isName(key) ? key : JSON.stringify(key)}: ${inner(each)}`,
  );
  return entries.length > 0 ? `{ ${listed(entries)} }` : '{}';
}

export function partsOf(expression: string, value: unknown): Part[] {
  if (typeof value !== 'object' || !value) return [];
  const member = (key: string): Part[] =>
    attempt(
      (): Part => [
        isName(key) ? `${expression}.${key}` : `${expression}[${JSON.stringify(key)}]`,
        Reflect.get(value, key),
      ],
    );
  if (Array.isArray(value)) {
    return [...member('length'), ...value.slice(0, mostItems).map((each, at): Part => [`${expression}[${at}]`, each])];
  }
  if ('nodeType' in value) return ['textContent', 'innerHTML'].flatMap(member);
  if ('$$typeof' in value) return ['type', 'key', 'props'].flatMap(member);
  if (/^(Map|Set|\w+\d+Array)$/.test(tagOf(value))) return [[`[...${expression}]`, [...(value as Set<unknown>)]]];
  if (/^(URL|URLSearchParams|RegExp|Date)$/.test(tagOf(value))) return [[`String(${expression})`, String(value)]];
  const keys = Object.keys(value).slice(0, mostItems);
  if (isPlain(value)) return [...keys.flatMap(member), [`Object.keys(${expression})`, keys]];
  const getters = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value) ?? {})).filter(
    ([, { get }]) => get,
  );
  // A response of a server leads on to its sockets.
  const isResponse = 'status' in value && 'headers' in value;
  const own = isResponse ? ['status', 'body', 'text'] : [...keys, ...getters.map(([key]) => key)];
  return [
    [`${expression}.constructor.name`, value.constructor?.name],
    ...[...(tagOf(value) === 'Error' ? ['message'] : []), ...own.filter((key) => !key.startsWith('_'))].flatMap(member),
  ];
}
