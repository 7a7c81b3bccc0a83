import { isUtf8 } from 'node:buffer';

/**
 * A text's letters and digits, in lower case and with escapes decoded. Quoting, URL-encoding, wrapping and the marks
 * of a diff change only what lies between those, so a value has one skeleton in all its forms.
 */
export interface Skeleton {
  /** It has `cutMark` wherever the text says that something was left out. */
  letters: string;
  /** Where each of them starts and ends in the text. */
  starts: number[];
  ends: number[];
}

export const cutMark = '…';

const cuts = String.raw`…|\.{3,}|\[\d+ chars\]|\[truncated\]|\n\[cut\]\n`;
const parts = [
  String.raw`(?<bytes>(?:\\+x[\da-fA-F]{2}|%(?:25)*[\da-fA-F]{2})+)`,
  String.raw`\\+u(?<unit>[\da-fA-F]{4})`,
  String.raw`\\+[nrt]?`,
  String.raw`&(?:#x?[\da-f]+|amp|lt|gt|quot|apos);`,
  String.raw`(?<word>[\p{L}\p{N}]+)`,
].join('|');
const pattern = (...moreCuts: string[]) => new RegExp(`(?<cut>${[cuts, ...moreCuts].join('|')})|${parts}`, 'gmu');
const usualPattern = pattern();
const letter = /[\p{L}\p{N}]/u;

export function skeletonOf(text: string): Skeleton {
  const skeleton: Skeleton = { letters: '', starts: [], ends: [] };
  const add = (character: string, start: number, end: number) => {
    skeleton.letters += character.toLowerCase().charAt(0);
    skeleton.starts.push(start);
    skeleton.ends.push(end);
  };
  for (const { 0: whole, index, groups: { cut, bytes, unit, word } = {} } of text.matchAll(patternFor(text))) {
    if (cut !== undefined) add(cutMark, index, index + whole.length);
    else if (word) for (let at = 0; at < word.length; at++) add(word.charAt(at), index + at, index + at + 1);
    else {
      const decoded = bytes ? decode(bytes) : unit ? String.fromCharCode(Number.parseInt(unit, 16)) : '';
      for (const character of decoded) if (letter.test(character)) add(character, index, index + whole.length);
    }
  }
  return skeleton;
}

/** pytest cuts the lines of a diff with no mark on them, and says so in a line above. */
function patternFor(text: string): RegExp {
  const atStart = text.includes('identical leading characters') ? [String.raw`^[-+ ]+(?=\S)`] : [];
  const atEnd = text.includes('identical trailing characters') ? [String.raw`(?<=^[-+ ].*\S)$`] : [];
  return atStart.length + atEnd.length > 0 ? pattern(...atStart, ...atEnd) : usualPattern;
}

function decode(escapes: string): string {
  const bytes = Buffer.from(escapes.replace(/\\+x|%(25(?=[\da-f]{2}))*/gi, ''), 'hex');
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}
