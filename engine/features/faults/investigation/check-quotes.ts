import { hiddenMark } from '../../../reports/common';
import type { Claim } from '../../../reports/investigation';
import type { Candidate } from '../case-file';
import { saysSkippedLineRan } from './check-lines';
import type { Inquiry } from './inquiry';
import { claimsOf, isSupposed, type Sentence, squeeze } from './sentences';

/** Code in backticks that the text presents as a piece of the source, and that is more than a name. */
const quotedCode = /(?<=\b(?:line|statement|condition|check|comparison|expression) `)[^`]*[^\w.()`][^`]*(?=`)/gi;

/** Checks the lines that a text cites by quoting them. */
export function checkQuotes(sentences: Sentence[], cited: Candidate[], inquiry: Inquiry): Claim[] {
  const { test, candidates } = inquiry;
  const sources = [test.source, test.message, ...candidates.map(({ source }) => source)].map(squeeze);
  return claimsOf('line', sentences, quotedCode, ({ 0: code, index }, sentence) => {
    const quote = squeeze(code).replace(/[:;]$/, '');
    if (!sources.some((source) => source.includes(quote))) {
      // A quotation may be shortened, or have values in the place of variables.
      const paraphrased = /\.\.\.|…/.test(code) || code.includes(hiddenMark) || !/[a-z]/i.test(code);
      const proposed =
        isSupposed(sentence, index) || /^\s*(use|try|add|write)\b|\b(pass(es)?|fix\w*|would)\b/i.test(sentence.text);
      if (paraphrased || proposed) return undefined;
      return { status: 'unsupported', reason: 'This code is not in the test or in any function that it ran.' };
    }
    const doubts = cited.flatMap((candidate) =>
      candidate.source.split('\n').flatMap((text, offset) => {
        const line = candidate.location.startLine + offset;
        return squeeze(text).includes(quote) ? [saysSkippedLineRan(sentence, candidate, line, inquiry)] : [];
      }),
    );
    return doubts.length > 0 && doubts.every(Boolean)
      ? { status: 'contradicted', reason: doubts[0] }
      : { status: 'holds' };
  });
}
