import { paragraphMark } from '../../../languages/block-comments';
import type { DocPart } from '../../../languages/contracts';
import type { LineSpan } from '../../../languages/line-span';

export interface Sentence extends LineSpan {
  /** On one line. */
  text: string;
  part: DocPart;
}

const boundary = new RegExp(
  `\`[^\`]{1,120}\`|${paragraphMark}|(?<!\\b(?:e\\.g|i\\.e|cf|vs|resp)|\\.)\\.(?=\\s|$)`,
  'g',
);

export function sentencesOf(part: DocPart): Sentence[] {
  const ends = [...part.text.matchAll(boundary)]
    .filter(([mark]) => !mark.startsWith('`'))
    .map(({ index }) => index + 1);
  const sentences: Sentence[] = [];
  let [start, line] = [0, part.startLine];
  for (const end of [...ends, part.text.length]) {
    const piece = part.text.slice(start, end).replace(paragraphMark, '');
    const text = piece.trim();
    const startLine = line + breaksIn(piece.slice(0, piece.indexOf(text)));
    if (/[\p{L}\p{N}]/u.test(text)) {
      sentences.push({ text: text.replace(/\s+/g, ' '), part, startLine, endLine: startLine + breaksIn(text) });
    }
    [start, line] = [end, line + breaksIn(piece)];
  }
  return sentences;
}

const breaksIn = (text: string): number => text.split('\n').length - 1;
