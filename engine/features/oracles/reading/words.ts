export interface Word {
  /** As written. */
  text: string;
  /** In lower case, and one spelling for signs that have several. */
  plain: string;
  /** Its offset in the sentence. */
  at: number;
  /** Whether it is marked up as code. */
  isCode: boolean;
  /** What it stands for, if it is a number or a quoted string. */
  value?: number | string;
}

const pieces = new RegExp(
  [
    /(?<![\w)])(?:"[^"\\]{0,30}"|'[^'\\]{0,30}')(?!\w)/,
    /(?:(?<![\w)\]])-)?(?:0x[\da-f]+|\d{1,3}(?:,\d{3})+(?![\d\])])|\d+(?:\.\d+)?(?:e-?\d+)?)[ldf]?(?!\w)/,
    /can(?=not\b)|\p{L}+(?=n['’]t\b)|n['’]t\b|['’]s\b/u,
    /[\p{L}\p{N}_$]+/u,
    /[<>=!]==?|=[<>]|>>>?|<<|&&|\|\||\.{2,3}|\(\)|\[\]| \^ |\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'giu',
);
const spellings = new Map(
  Object.entries({
    '≤': '<=',
    '≥': '>=',
    '≠': '!=',
    '=<': '<=',
    '===': '==',
    '!==': '!=',
    '...': '..',
    '–': '-',
    '−': '-',
    "n't": 'not',
    'n’t': 'not',
    '’s': "'s",
    ca: 'can',
    wo: 'will',
    ' ^ ': 'xor',
  }),
);
const numberWords = 'zero one two three four five six seven eight nine ten'.split(' ');

export function wordsOf(sentence: string): Word[] {
  const words: Word[] = [];
  let isCode = false;
  for (const { 0: text, index: at } of sentence.matchAll(pieces)) {
    const lower = text === 'None' ? 'null' : text.toLowerCase();
    const isHyphen = text === '-' && /^\w-\p{L}{2}/u.test(sentence.slice(Math.max(at - 1, 0), at + 3));
    const isLastStop = text === '.' && at === sentence.length - 1;
    if (text === '`') isCode = !isCode;
    else if (!isHyphen && !isLastStop && text !== '()' && text !== '[]') {
      words.push({ text, plain: spellings.get(lower) ?? lower, at, isCode, value: constantIn(text) });
    }
  }
  return words;
}

function constantIn(text: string): number | string | undefined {
  if (/^(".*"|'.*')$/.test(text)) return text.slice(1, -1);
  if (numberWords.includes(text.toLowerCase())) return numberWords.indexOf(text.toLowerCase());
  if (!/^-?\d/.test(text)) return undefined;
  const value = Number(/x/i.test(text) ? text : text.replace(/,|[ldf]$/gi, ''));
  // Java would want a suffix on a larger whole number.
  return Math.abs(value) < 2 ** 31 ? value : undefined;
}

/** The lower-case words of a name: `maxHTTPSize2` gives `max`, `http`, `size` and `2`. */
export const nameWords = (name: string): string[] =>
  (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+/gu) ?? []).map((word) => word.toLowerCase());

export function singular(word: string): string {
  if (word.length < 4 || !word.endsWith('s')) return word;
  if (/^(ind|vert)ices$/.test(word)) return word.replace('ices', 'ex');
  return word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, '');
}
