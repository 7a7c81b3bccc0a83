import { clipToTokens, estimateTokens } from '../../../model/token-count';
import type { Inquiry } from './inquiry';
import { showCalls, showDiff, showSource } from './show-evidence';

const maxSuspects = 5;
const suspectsWithValues = 3;
const tokensForEach = 900;
const tokensForAll = 4000;

/** What any model would look up first, the most useful first. */
export async function gatherEvidence(inquiry: Inquiry): Promise<string[]> {
  const diff = await inquiry.recentDiff().catch(() => '');
  const notes = inquiry.experiments ? [inquiry.experiments] : [];
  for (const [rank, candidate] of inquiry.candidates.slice(0, maxSuspects).entries()) {
    if (estimateTokens(notes.join('')) > tokensForAll) break;
    notes.push(showSource(candidate, inquiry.linesReached(candidate), tokensForEach));
    const calls = rank < suspectsWithValues ? await inquiry.recordedCalls(candidate).catch(() => []) : [];
    if (calls.length > 0) notes.push(clipToTokens(showCalls(candidate, calls), tokensForEach / 2));
    if (rank === 0 && diff) notes.push(clipToTokens(showDiff(diff), tokensForEach));
  }
  return notes;
}
