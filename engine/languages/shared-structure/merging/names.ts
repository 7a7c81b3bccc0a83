import { childAt, type PlainNode } from '../plain-tree';
import type { Difference } from './align';
import type { Copy } from './copy';

/** In words. A callback goes by its test's title, which can be a whole sentence. */
const longestName = 5;

const wordsOf = (name: string): string[] =>
  (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+\d*/gu) ?? []).map((word) => word.toLowerCase());

function commonWords(names: string[]): string[] {
  const [first = [], ...others] = names.map(wordsOf);
  return first.filter((word) => others.every((words) => words.includes(word)));
}

/** The first name of these words that is none of `taken`. */
export function freeName(words: string[], taken: ReadonlySet<string>, spell: (words: string[]) => string): string {
  const plain = spell(words);
  let name = plain;
  for (let number = 2; taken.has(name) || taken.has(`_${name}`); number++) name = `${plain}${number}`;
  return name;
}

/** What the functions' names have in common, or else what the code works out. */
export function wordsForFunction(copies: Copy[], results: string[], taken: (words: string[]) => boolean): string[] {
  const names = copies.map(({ original }) =>
    (original.name.split('.').at(-1) ?? '').replace(/ callback$|^\(anonymous\)$/, ''),
  );
  const common = commonWords(names)
    .filter((word) => word !== 'test')
    .slice(0, longestName);
  const isWhole = copies.every((copy) => copy.isWhole);
  const made = results.length > 0 && results.length <= 2 ? ['compute', ...wordsOf(results.join(' and '))] : undefined;
  // A React hook may be called only by a function whose own name starts with `use`.
  const callsHook = copies[0]?.leaves.some((leaf) => /^use[A-Z]/.test(copies[0]?.source.textOf(leaf) ?? ''));
  const plain =
    (isWhole ? undefined : made) ??
    (common.length > 0 ? common : wordsOf(names[0] ?? '').filter((word) => word !== 'test'));
  const words = callsHook && plain[0] !== 'use' ? ['use', ...plain] : plain;
  if (words.length > 1 && !taken(words)) return words;
  return words[0] === 'use' ? [...words, 'shared'] : ['shared', ...(words.length > 0 ? words : ['steps'])];
}

/** The name that the value is given where it is used, or else what its names share, or else its kind. */
export function wordsForValue({ places, values, kind }: Difference, copy: Copy): string[] {
  const node = places[0]?.[0];
  if (!node) return ['value'];
  if (kind === 'member') {
    const common = commonWords(values).slice(0, 2);
    return node.parent?.field === 'function' ? [...common, 'method'] : [...common, 'field'];
  }
  const isNamed =
    values.every((value) => /^[\p{L}_$][\w$.]*$/u.test(value) && !/^(true|false|none|null|undefined)$/i.test(value)) &&
    !node.type.startsWith('string');
  const common = isNamed ? commonWords(values.map((value) => value.split('.').at(-1) ?? '')) : [];
  if (common.length > 0) return common;
  const label = labelOf(node);
  if (label && wordsOf(copy.source.textOf(label)).length > 0) return wordsOf(copy.source.textOf(label)).slice(-3);
  if (/^(function|constructor)$/.test(node.field)) return ['operation'];
  const statement = copy.source.text.slice(copy.source.text.lastIndexOf('\n', node.start), node.start);
  if (node.type.includes('string'))
    return [/\b(raise|throw|log\w*|warn\w*|print\w*)\b/.test(statement) ? 'message' : 'text'];
  return [/^(true|false)$/.test(node.type) ? 'flag' : /^\.?\d/.test(values[0] ?? '') ? 'amount' : 'value'];
}

function labelOf({ parent, field }: PlainNode): PlainNode | undefined {
  if (!parent || !/^(value|right)$/.test(field) || /^(binary|boolean)_/.test(parent.type)) return undefined;
  return childAt(parent, 'name') ?? childAt(parent, 'key') ?? childAt(parent, 'left');
}

export const camelCase = (words: string[]): string =>
  words.map((word, at) => (at > 0 ? word.charAt(0).toUpperCase() + word.slice(1) : word)).join('');
