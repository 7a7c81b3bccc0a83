import { basename, extname } from 'node:path';
import type { Snapshot } from '../../observations';
import { type TestSubject, Unwritable } from '../../test-writer';
import type { TestImport } from './imports';

/** How a test brings about a call. */
export interface Scene {
  imports: TestImport[];
  setup: string[];
  /** An expression, with its `await`. Without one, the set-up does all. */
  act?: string;
  after: string[];
  /** What to look at afterwards, beside the result. */
  subjects: string[];
  /** What puts back the functions that the set-up replaced. */
  cleanup: string[];
  /** The variable that holds an input, if it has one. */
  variableOf?(key: string): string | undefined;
}

/** The set-up and then these statements, after which all is put back. */
export function bodyOf({ setup, cleanup }: Scene, acts: string[]): string[] {
  const indent = (lines: string[]) => lines.map((line) => `    ${line}`);
  return [
    ...setup,
    ...(cleanup.length > 0 ? ['try {', ...indent(acts), '} finally {', ...indent(cleanup), '}'] : acts),
  ];
}

const plain =
  /^(undefined|null|true|false|NaN|-?Infinity|-?\d[\d.e+-]*n?|['"`].*['"`]|\/.+\/\w*|new (Date|URL\w*)\(.*\))$/s;

export const isName = (text: string): boolean => /^[\p{L}_$][\p{L}\d_$]*$/u.test(text);
export const braced = (inside: string): string => (inside ? `{ ${inside} }` : '{}');
export const property = (name: string, source: string): string =>
  name === source ? name : `${isName(name) ? name : JSON.stringify(name)}: ${source}`;

/** `special` may spell any part first, by its path under the whole. */
export function literalOf(
  snapshot: Snapshot,
  special: (part: Snapshot, path: string) => string | undefined = () => undefined,
  path = '',
): string {
  const own = special(snapshot, path);
  if (own !== undefined) return own;
  if (typeof snapshot === 'string') {
    if (plain.test(snapshot)) return snapshot;
    if (/^\d{4}-\d\d-\d\dT\S+Z$/.test(snapshot)) return `new Date("${snapshot}")`;
    throw new Unwritable(`${snapshot} cannot be written as a literal`);
  }
  const { type, entries, shape } = snapshot;
  const listed = (write: (label: string, source: string) => string) =>
    entries
      .map(([label, each]) => write(label, literalOf(each, special, shape ? `${path}[${label}]` : `${path}.${label}`)))
      .join(', ');
  if (type === '[]') return `[${listed((_, source) => source)}]`;
  if (type === 'Set') return `new Set([${listed((_, source) => source)}])`;
  if (type === 'Map') return `new Map([${listed((label, source) => `[${label}, ${source}]`)}])`;
  if (/^(Buffer|\w+\d+Array)$/.test(type)) return `${type}.from([${listed((_, source) => source)}])`;
  if (type === '{}') return braced(listed(property));
  if (type === 'Object.create(null)') return `Object.assign(${type}, ${braced(listed(property))})`;
  throw new Unwritable(`a ${type} cannot be written as a literal`);
}

/** How a test gets at a name of the module under test. */
export function importOf({ path, links }: TestSubject, name: string): TestImport {
  if (name === 'default export')
    return { from: path, name: basename(path, extname(path)).replace(/^\d|\W/g, '_'), isDefault: true };
  const offered = [...(links.exports ?? [])].filter(([, local]) => local === name).map(([exported]) => exported);
  const exported = offered.includes(name) ? name : offered[0];
  if (!exported) throw new Unwritable(`${name} is not exported`);
  return { from: path, name, isDefault: exported === 'default', exported: exported === name ? undefined : exported };
}
