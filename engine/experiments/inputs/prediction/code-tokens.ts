export const lineEnd = '\n';

// Two slashes also divide in Python, so they open a comment only where no operand comes before them.
const comment = String.raw`#[ !].*|//(?<=(?:^[ \t]*|[;{,] +)//).*|/\*\*?\s[^]*?\*/`;
const text = String.raw`[rbfuRBFU]{0,2}(?:"""[^]*?(?:"""|$(?![^]))|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\`[^\`\n]*\``;
const word = String.raw`[A-Za-z_$\u00c0-\uffff][\w$\u00c0-\uffff]*`;
const operator = String.raw`[=!]==|[-+*/%|&^<>=!:]=|[-=]>|\?[.?]|&&|\|\||\*\*|//|<<|>>|\n|[^\s\\]`;
const tokenPattern = new RegExp(String.raw`${text}|${word}|\d[\w.]*|${comment}|${operator}`, 'gm');

/** Other languages' spellings become Python's, so that what is learned from one language serves the next. */
const commonSpellings = new Map(
  Object.entries({
    null: 'None',
    undefined: 'None',
    true: 'True',
    false: 'False',
    this: 'self',
    throw: 'raise',
    catch: 'except',
    '===': '==',
    '!==': '!=',
    '&&': 'and',
    '||': 'or',
    '??': 'or',
    '!': 'not',
    '?.': '.',
    ';': lineEnd,
  }),
);

const keywords = new Set(
  (
    'and as assert await class const def del elif else except for from if import in is lambda let new not of or ' +
    'raise return var while with yield None True False'
  ).split(' '),
);

/**
 * Splits a piece of code that may start and stop anywhere. Comments go, a literal becomes its sort (`""`, `"s"`,
 * `"b"`, `0`, `1`, `2`, `0.5`), and a line break stays only where it can end a statement.
 */
export function codeTokens(code: string): string[] {
  const tokens: string[] = [];
  let last = '';
  for (const raw of code.match(tokenPattern) ?? []) {
    const token = normalise(raw);
    if (token === '' || (token === lineEnd && (last === lineEnd || last === ',' || isOpening(last)))) continue;
    if (last === lineEnd && isClosing(token)) tokens.pop();
    tokens.push(token);
    last = token;
  }
  return tokens;
}

/** Drops the tail of a long string that began before this text did, which would otherwise seem to open one. */
export function withoutLeadingString(code: string): string {
  return code.split('"""').length % 2 === 0 ? code.slice(code.indexOf('"""') + 3) : code;
}

export const isOpening = (token: string): boolean => token === '(' || token === '[' || token === '{';
export const isClosing = (token: string): boolean => token === ')' || token === ']' || token === '}';
export const isName = (token: string): boolean => /^[A-Za-z_$\u00c0-\uffff]/.test(token) && !keywords.has(token);

/** The lower-case words of a name in snake case or camel case. */
export function subTokens(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((part) => part.toLowerCase());
}

function normalise(raw: string): string {
  const first = raw.charAt(0);
  if (first >= '0' && first <= '9') return raw === '0' || raw === '1' ? raw : raw.includes('.') ? '0.5' : '2';
  if (raw.length > 1) {
    if (first === '#' || (first === '/' && raw.length > 2)) return '';
    const last = raw.charAt(raw.length - 1);
    if (last === '"' || last === "'" || last === '`' || raw.startsWith('"""')) {
      return first === 'b' ? '"b"' : raw.length === 2 ? '""' : '"s"';
    }
  }
  return commonSpellings.get(raw) ?? raw;
}
