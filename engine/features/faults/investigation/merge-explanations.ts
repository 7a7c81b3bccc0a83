import { stemsOf } from '../../../syntax/words';
import type { Findings } from './inquiry';

type Explanation = Findings['explanations'][number];

/** The share of words that two explanations must have in common to count as one. */
const sameWords = 0.5;

/** Keeps the best-supported of each group of explanations that blame the same function in much the same words. */
export function mergeExplanations(explanations: Explanation[], shares: ReadonlyMap<string, number>): Explanation[] {
  const merged: Explanation[] = [];
  for (const next of explanations.toSorted((a, b) => support(b) - support(a))) {
    const twin = merged.find((kept) => saysTheSame(kept, next));
    if (twin) twin.explanation.runs += next.explanation.runs;
    else merged.push(structuredClone(next));
  }
  const votes = ({ candidateIds }: Explanation) => Math.max(...candidateIds.map((id) => shares.get(id) ?? 0));
  const flawed = ({ explanation }: Explanation) =>
    Number(explanation.claims.some(({ status }) => status === 'contradicted'));
  return merged.sort((a, b) => votes(b) - votes(a) || flawed(a) - flawed(b) || b.explanation.runs - a.explanation.runs);
}

/** Sound citations count only up to a few, so that length cannot make up for a false one. */
function support({ explanation: { claims } }: Explanation): number {
  const count = (status: string) => claims.filter((claim) => claim.status === status).length;
  return Math.min(5, count('holds')) - 3 * count('unsupported') - 6 * count('contradicted');
}

function saysTheSame(a: Explanation, b: Explanation): boolean {
  if (a.candidateIds[0] !== b.candidateIds[0]) return false;
  const [left, right] = [stemsOf(a.explanation.text), stemsOf(b.explanation.text)];
  const common = [...left].filter((word) => right.has(word)).length;
  return common >= sameWords * Math.sqrt(left.size * right.size);
}
