const text = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/;
const number = /-?(?:0x[\da-fA-F]+|\d[\d_]*(?:\.\d+)?(?:[eE][-+]?\d+)?)[lLfFdDn]?(?!\w|\.\d)/;
const constant = /(?:true|false|null|undefined|NaN|-?Infinity|True|False|None)\b/;
const scalar = new RegExp(`^(?:b?(?:${text.source})|${number.source}|${constant.source})`);
const filling = /^(?:\s+|[,:]|[\w$]+(?=\s*:))/;
const textOrBracket = new RegExp(`${text.source}|[()[\\]{}]`, 'g');

/** The value that is written out at the start of a text: a number, a string, or brackets around nothing but such. */
export function leadingLiteral(source: string): string | undefined {
  let [at, depth] = [0, 0];
  do {
    const rest = source.slice(at);
    const piece =
      scalar.exec(rest) ?? /^[([{]/.exec(rest) ?? (depth > 0 && (filling.exec(rest) ?? /^[)\]}]/.exec(rest)));
    if (!piece) return undefined;
    depth += depthOf(piece[0]);
    at += piece[0].length;
  } while (depth > 0);
  return source.slice(0, at);
}

/** How many brackets a piece of code leaves open. */
export const depthOf = (code: string): number =>
  (code.match(textOrBracket) ?? []).reduce(
    (sum, each) => sum + Number('([{'.includes(each)) - Number(')]}'.includes(each)),
    0,
  );

/** The offset after the bracket that closes the one at `start`. */
export function afterClosing(source: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: piece, index } of source.slice(start).matchAll(textOrBracket)) {
    depth += depthOf(piece);
    if (depth === 0) return start + index + 1;
  }
  return undefined;
}

export const onOneLine = (code: string): string => code.replace(/\s*\n\s*/g, ' ').trim();
