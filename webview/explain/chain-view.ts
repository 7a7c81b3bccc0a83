import { html, nothing } from 'lit-html';
import { type ChainStep, describeBridge, describeTurn } from '../../engine/reports/chain';
import type { ExplainReport } from '../../engine/reports/explain';
import { codeBlock, prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';

export function chainView({ chain }: ExplainReport) {
  if (!chain) return nothing;
  const { steps, turn, differences = [] } = chain;
  return section(
    'Chain of cause',
    { open: true, aside: originTag('observed') },
    html`${turn ? html`<p>${prose(describeTurn(turn))} ${locationLink(turn.location)}</p>` : nothing}
      ${differences.map((each) => html`<p>${prose(each)}</p>`)}
      <ol class="chain">${steps.map(stepView)}</ol>`,
  );
}

function stepView(step: ChainStep) {
  const { text, location, code, inputs, sql = [] } = step;
  const bridge = describeBridge(step);
  const rows = [
    ...inputs.map(({ name, value }) => html`<li><span class="variable">${name}</span> = ${value}</li>`),
    ...sql.map((each) => html`<li><span class="exit">SQL</span> ${each}</li>`),
  ];
  return html`<li>
    ${bridge ? html`<p class="bridge">${bridge}</p>` : nothing}
    <p>${prose(text)} ${locationLink(location)}</p>
    ${codeBlock(code)} ${rows.length > 0 ? html`<ul class="values">${rows}</ul>` : nothing}
  </li>`;
}

export function warningsView({ warnings }: ExplainReport) {
  if (!warnings) return nothing;
  const rows = warnings.map(
    ({ text, location }) =>
      html`<li class="with-icon">${icon('warning', 'warning')}<span>${text} ${location ? locationLink(location) : nothing}</span></li>`,
  );
  return section('Warnings', { open: true, aside: originTag('observed') }, html`<ul>${rows}</ul>`);
}
