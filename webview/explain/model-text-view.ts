import { html, nothing } from 'lit-html';
import type { Claim, ModelExplanation } from '../../engine/reports/investigation';
import { prose } from '../parts/code';
import { originTag } from '../parts/marks';
import { plural } from '../parts/text';
import { claimSpans, type Span } from './claim-spans';

export function modelTextView(explanation: ModelExplanation) {
  const spans = claimSpans(explanation);
  const doubted = spans.filter(({ doubts }) => doubts.length > 0);
  const holding = explanation.claims.filter(({ status }) => status === 'holds').length;
  const marked = (span: Span) =>
    html`<mark title=${reasons(span)}>${prose(span.text)}</mark><sup>[${doubted.indexOf(span) + 1}]</sup>`;
  const footnotes = doubted.map((span, index) => html`<li>[${index + 1}] ${prose(reasons(span))}</li>`);
  const checked =
    explanation.claims.length === 0
      ? 'It cites nothing that the record can check.'
      : `The record bears out ${holding} of ${plural(explanation.claims.length, 'claim')}.`;
  return html`<h4>Explanation ${originTag('model')}</h4>
    <blockquote>
      <p class="lines">${spans.map((span) => (span.doubts.length > 0 ? marked(span) : prose(span.text)))}</p>
      ${footnotes.length > 0 ? html`<ol class="doubts">${footnotes}</ol>` : nothing}
      <p class="quiet">From ${plural(explanation.runs, 'run')}. ${checked}</p>
    </blockquote>`;
}

const reasons = ({ doubts }: Span) => doubts.map(reason).join(' ');

function reason({ status, reason }: Claim): string {
  const verdict = status === 'contradicted' ? 'Contradicted' : 'Unsupported';
  return reason ? `${verdict}: ${reason}` : `${verdict} by the record.`;
}
