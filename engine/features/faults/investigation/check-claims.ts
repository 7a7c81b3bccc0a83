import type { Claim } from '../../../reports/investigation';
import type { Candidate } from '../case-file';
import { calledName, identifiersOf } from '../ranking/words';
import { checkLines } from './check-lines';
import { checkNames } from './check-names';
import { checkQuotes } from './check-quotes';
import { checkValues } from './check-values';
import type { Inquiry } from './inquiry';
import { readSentences } from './sentences';

const maxRecordedFunctions = 5;

/**
 * Checks the names, lines and values that an explanation cites against the record. A citation that the record
 * can neither bear out nor cast doubt on gives no claim. The claims are in order and do not overlap.
 * `seen` is the text of the other files that the model read.
 */
export async function checkClaims(
  text: string,
  culprits: Candidate[],
  inquiry: Inquiry,
  seen: string[] = [],
): Promise<Claim[]> {
  const sentences = readSentences(text);
  const words = new Set(identifiersOf(text));
  const cited = [...new Set([...culprits, ...inquiry.candidates.filter((other) => words.has(calledName(other)))])];
  const records = await Promise.all(
    cited.slice(0, maxRecordedFunctions).map(async (candidate) => ({
      candidate,
      calls: await inquiry.recordedCalls(candidate).catch(() => []),
    })),
  );
  const claims: Claim[] = [];
  for (const claim of [
    ...checkValues(sentences, records, inquiry.test),
    ...checkLines(sentences, cited, inquiry),
    ...checkQuotes(sentences, cited, inquiry),
    ...checkNames(sentences, records, inquiry, seen),
  ]) {
    if (!claims.some(({ start, end }) => start < claim.end && claim.start < end)) claims.push(claim);
  }
  return claims.sort((a, b) => a.start - b.start);
}
