const wordPattern = /\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu;
const fillerWords = new Set(
  'test tests spec should self this the of to is in it an and or for with on by be as at py java ts js'.split(' '),
);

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
