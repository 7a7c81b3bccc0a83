import type { Claim, ModelExplanation } from '../../engine/reports/investigation';

export interface Span {
  text: string;
  /** The claims in this stretch that the record does not bear out. */
  doubts: Claim[];
}

/** Cuts a model's text at its doubtful claims. Overlapping claims share a span, and no character is lost. */
export function claimSpans({ text, claims }: Pick<ModelExplanation, 'text' | 'claims'>): Span[] {
  const doubts = claims
    .filter(({ status, start, end }) => status !== 'holds' && start >= 0 && start < Math.min(end, text.length))
    .map((claim) => withWholeCode(claim, text))
    .sort((a, b) => a.start - b.start);
  const spans: Span[] = [];
  let position = 0;
  for (const doubt of doubts) {
    const last = spans.at(-1);
    if (last && doubt.start < position) {
      last.text += text.slice(position, doubt.end);
      last.doubts.push(doubt);
    } else {
      spans.push({ text: text.slice(position, doubt.start), doubts: [] });
      spans.push({ text: text.slice(doubt.start, doubt.end), doubts: [doubt] });
    }
    position = Math.max(position, doubt.end);
  }
  return [...spans, { text: text.slice(position), doubts: [] }].filter((span) => span.text !== '');
}

/** A cut between two backticks would leave each of them to pair with the wrong one. */
function withWholeCode(claim: Claim, text: string): Claim {
  let { start, end } = claim;
  for (const { index, 0: code } of text.matchAll(/`[^`\n]+`/g)) {
    if (index < end && start < index + code.length)
      [start, end] = [Math.min(start, index), Math.max(end, index + code.length)];
  }
  return { ...claim, start, end };
}
