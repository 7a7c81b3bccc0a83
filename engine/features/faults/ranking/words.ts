import type { Candidate } from '../case-file';

const identifierPattern = /[A-Za-z_$\u00c0-\u1fff\u3040-\ud7ff][\w$\u00c0-\u1fff\u3040-\ud7ff]*/g;
const wordPattern = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu;
const fillerWords = new Set(
  'test tests spec should self this the of to is in it an and or for with on by be as at py java ts js'.split(' '),
);
const constructorNames = new Set(['__init__', '__new__', '__post_init__', 'constructor', '<init>']);

export function identifiersOf(text: string): string[] {
  return text.match(identifierPattern) ?? [];
}

/** The lower-case words of prose or code: `parseHTTPHeader` gives `parse`, `http` and `header`. */
export function wordsOf(text: string): string[] {
  return (text.match(wordPattern) ?? [])
    .map((word) => word.toLowerCase())
    .filter((word) => word.length > 1 && !fillerWords.has(word));
}

/** Crude, but enough for `parse`, `parses`, `parsed` and `parsing` to meet. */
export function stem(word: string): string {
  return word.length <= 3 ? word : word.replace(/(?<=...)(?:ing|ed|ies|es|e|y|(?<!s)s)$/, '');
}

export function stemsOf(text: string): Set<string> {
  return new Set(wordsOf(text).map(stem));
}

export function lastSegment(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf('.') + 1);
}

/** A file's name with no folder and no extension. */
export function fileTitle(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '');
}

export function isConstructor({ name, container }: Candidate): boolean {
  const own = lastSegment(name);
  // A function that is named after its module is no constructor, and has no class in its name.
  return constructorNames.has(own) || (own === lastSegment(container) && name !== own);
}

/** The name that callers write: a constructor goes by its class. */
export function calledName(candidate: Candidate): string {
  return lastSegment(isConstructor(candidate) ? candidate.container : candidate.name);
}
