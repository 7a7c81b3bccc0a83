import * as z from 'zod';
import type { FunctionStructure, FunctionTokens, Token } from '../../../languages/structure';
import { stemsOf } from '../../../syntax/words';
import { hashText, sortedSet } from './measures';

const hashes = z.custom<Int32Array>((value) => value instanceof Int32Array);

/** All that comparing needs of a function. Every list but `sequence` is a sorted set. */
export const profileSchema = z.object({
  /** The symbols of the body, in order. */
  sequence: hashes,
  /** The names and constants that the body takes from outside. */
  vocabulary: hashes,
  /** The word stems in all of the body's names and strings. */
  words: hashes,
  /** The word stems of its own name. */
  title: hashes,
});
export type Profile = z.infer<typeof profileSchema>;

/** The two lowest bits of a symbol tell its class. */
export const symbolClass = { local: 0, syntax: 1, name: 2, literal: 3 } as const;
export const classOf = (symbol: number): number => symbol & 3;
/** Keeps a keyword or operator, and of any other symbol only its class. */
export const blanked = (symbol: number): number => (classOf(symbol) === symbolClass.syntax ? symbol : classOf(symbol));

/** Words that say the same, or nothing, about what a function does. */
const synonyms = new Map([
  ...['pass', 'final', 'const', 'let', 'var'].map((word) => [word, ''] as const),
  ['===', '=='],
  ['!==', '!='],
]);

export const nameSymbol = (name: string): number => (hashText(name) << 2) | symbolClass.name;

/** A constant, whichever quotation marks stand around it. Those within it are part of its value. */
export function spellingOf(literal: string): string {
  if (!literal.includes("'") && !literal.includes('\\"')) return literal;
  const [, prefix, marks = '', content] = /^(\w*)('{3}|"{3}|['"])(.*)\2$/s.exec(literal) ?? [];
  const double = '"'.repeat(marks.length);
  // The text and the opening of a template are tokens of their own.
  if (content === undefined) return /^\w*'+$/.test(literal) ? literal.replaceAll("'", '"') : literal;
  return prefix + double + content.replace(/\\(['"])/g, '$1') + double;
}

/** What a token is compared by. All local names are alike. Punctuation has no symbol. */
export function symbolOf({ kind, text }: Token): number | undefined {
  if (kind === 'punctuation') return undefined;
  if (kind === 'local') return symbolClass.local;
  if (kind === 'literal') return (hashText(spellingOf(text)) << 2) | symbolClass.literal;
  if (kind === 'name' || kind === 'member') return nameSymbol(text);
  const word = synonyms.get(text) ?? text;
  return word ? (hashText(word) << 2) | symbolClass.syntax : undefined;
}

export function symbolsOf(tokens: readonly Token[]): Int32Array {
  const symbols: number[] = [];
  for (const token of tokens) {
    const symbol = symbolOf(token);
    if (symbol !== undefined) symbols.push(symbol);
  }
  return new Int32Array(symbols);
}

export const vocabularyOf = (symbols: Int32Array): Int32Array =>
  sortedSet(symbols.filter((symbol) => classOf(symbol) >= symbolClass.name));

const mostRemembered = 50_000;
const longestWordy = 120;
const remembered = new Map<string, number[]>();

function stemHashes(text: string): number[] {
  let stems = remembered.get(text);
  if (!stems) {
    if (remembered.size >= mostRemembered) remembered.clear();
    stems = [...stemsOf(text.slice(0, longestWordy))].map(hashText);
    // V8 keeps a whole file alive for a long slice of it, unless that is copied.
    if (text.length <= longestWordy) remembered.set(text.length < 13 ? text : Buffer.from(text).toString(), stems);
  }
  return stems;
}

export function wordsIn(tokens: readonly Token[]): Int32Array {
  const words: number[] = [];
  for (const { kind, text } of tokens) {
    if (kind === 'punctuation' || kind === 'operator' || kind === 'keyword') continue;
    for (const stem of stemHashes(text)) words.push(stem);
  }
  return sortedSet(words);
}

export const ownName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** A scan spends much of its time here, so it passes over the tokens once. */
export function profileOf({ name, tokens, bodyStart }: FunctionTokens): Profile {
  const [symbols, vocabulary, words]: [number[], number[], number[]] = [[], [], []];
  for (const token of tokens.slice(bodyStart)) {
    const symbol = symbolOf(token);
    if (symbol === undefined) continue;
    symbols.push(symbol);
    if (classOf(symbol) === symbolClass.syntax) continue;
    for (const stem of stemHashes(token.text)) words.push(stem);
    if (token.kind !== 'local') vocabulary.push(symbol);
  }
  return {
    sequence: new Int32Array(symbols),
    vocabulary: sortedSet(vocabulary),
    words: sortedSet(words),
    title: sortedSet(name.endsWith(')') ? [] : stemHashes(ownName(name))),
  };
}

/** What the detector goes by. The index skips the analysis that gives `work`, and takes the whole body for it. */
export interface WorkProfile extends Profile {
  /** Of the statements on which the result or the effects depend, logging aside. */
  work?: Pick<Profile, 'sequence' | 'words'> & { givesValue: boolean; prints: boolean };
}

export function workProfileOf(structure: FunctionStructure): WorkProfile {
  const { statements, tokens } = structure;
  const working = statements.filter(({ core, isLogging }) => core && !isLogging);
  const indices = new Set(working.flatMap((each) => each.tokens));
  const own = tokens.filter((_, index) => indices.has(index));
  const givesValue = working.some(({ role, tokens: places }) => {
    const [first, ...rest] = places.flatMap((index) => tokens[index]?.text ?? []).filter((text) => text !== ';');
    return role === 'exit' && first !== 'raise' && first !== 'throw' && (first !== 'return' || rest.length > 0);
  });
  const prints = working.some(({ isPrinting }) => isPrinting);
  return { ...profileOf(structure), work: { sequence: symbolsOf(own), words: wordsIn(own), givesValue, prints } };
}
