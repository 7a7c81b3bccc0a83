import type { Claim } from '../../../reports/investigation';

export interface Sentence {
  text: string;
  /** Its offset in the explanation. */
  start: number;
}

/** The sentences of an explanation. Fenced code is left out, as it is usually a proposed fix. */
export function readSentences(text: string): Sentence[] {
  const prose = text.replace(/```[\s\S]*?(?:```|$)/g, (block) => '\n'.repeat(block.length));
  return [...prose.matchAll(/(?:`[^`\n]*`|[^\n.!?]|[.!?](?=\S))+/g)].map(({ 0: found, index }) => ({
    text: found,
    start: index,
  }));
}

const supposingWords = [
  /if|unless|whether|when(ever)?|should\w*|would\w*|could\w*|might|may|must|ought|supposed|expect\w*|instead|rather/,
  /fix\w*|chang(e|ing)|replac(e|ing)|correct(ly)?|suggest\w*|needs?|missing|lacks?|without|no|not|never|\w+n't/,
  /e\.g|example|such as|like|assert\w*|checks?|ensur\w+|after the edit/,
];
const supposing = new RegExp(`\\b(${supposingWords.map(({ source }) => source).join('|')})\\b`, 'i');

/** Whether the words before `offset` make what follows a proposal, a condition or a denial rather than a report. */
export function isSupposed({ text }: Sentence, offset = text.length): boolean {
  return supposing.test(text.slice(0, offset).replace(/`[^`]*`/g, ''));
}

/** Code without the spacing and the kind of quotes, which models do not copy faithfully. */
export const squeeze = (code: string) => code.replace(/\s+/g, '').replaceAll('"', "'");

export type Verdict = Pick<Claim, 'status' | 'reason'>;

/** Makes a claim of each match of `pattern` on which `judge` has a verdict. */
export function claimsOf(
  kind: Claim['kind'],
  sentences: Sentence[],
  pattern: RegExp,
  judge: (match: RegExpExecArray, sentence: Sentence) => Verdict | undefined,
): Claim[] {
  return sentences.flatMap((sentence) =>
    [...sentence.text.matchAll(pattern)].flatMap((match) => {
      const verdict = judge(match, sentence);
      const start = sentence.start + match.index;
      return verdict ? [{ kind, start, end: start + match[0].length, ...verdict }] : [];
    }),
  );
}
