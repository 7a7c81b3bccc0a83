import { html, nothing } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { ExplainReport, Fix, Hypothesis, Suspect } from '../../engine/reports/explain';
import { host } from '../host';
import { breakable, codeBlock, diffBlock, prose } from '../parts/code';
import { disclosure, section } from '../parts/disclosure';
import { locationLink } from '../parts/links';
import { originTag } from '../parts/marks';
import { button } from '../parts/toolkit';
import { modelTextView } from './model-text-view';
import { standing, suspectKey } from './ranking-view';
import { callsView } from './values-view';

export function hypothesesView({ hypotheses, suspects }: ExplainReport) {
  const shown = hypotheses.flatMap((hypothesis) => {
    const suspect = suspects[hypothesis.suspect];
    return suspect ? [{ hypothesis, suspect }] : [];
  });
  if (shown.length === 0) return nothing;
  const cards = repeat(
    shown,
    ({ suspect }) => suspectKey(suspect),
    ({ hypothesis, suspect }, place) => hypothesisView(hypothesis, suspect, place),
  );
  return section('Hypotheses', { open: true }, cards);
}

function hypothesisView(hypothesis: Hypothesis, suspect: Suspect, place: number) {
  const { what, where, code, confirmation, modelExplanation } = hypothesis;
  const name = html`<span class="name">${breakable(suspect.name)}</span>`;
  const summary = html`<h3>${hypothesis.suspect + 1}. ${name}</h3>${standing(suspect)}`;
  const proofTitle = suspect.fix && !suspect.confirmed ? 'An edit that makes the test pass' : 'What confirms it';
  const values = html`<h4>With which values ${originTag('observed')}</h4>${callsView(suspect)}`;
  return disclosure(
    { key: `hypothesis ${suspectKey(suspect)}`, summary, open: place === 0, kind: 'hypothesis' },
    html`<h4>What happened ${originTag('observed')}</h4>
      <p>${prose(what)}</p>
      <h4>Where ${locationLink(where)}</h4>
      ${code ? codeBlock(code.trim()) : nothing}
      ${suspect.calls.length > 0 ? values : nothing}
      <h4>${proofTitle} ${suspect.confirmed || suspect.fix ? originTag('observed') : nothing}</h4>
      <p>${prose(confirmation)}</p>
      ${suspect.fix ? fixView(suspect.fix, suspect.name, hypothesis.suspect) : nothing}
      ${modelExplanation ? modelTextView(modelExplanation) : nothing}`,
  );
}

function fixView({ diff, edit, source }: Fix, name: string, index: number) {
  const apply = () => host.act({ name: 'apply', index });
  return html`${diffBlock(diff)}
    <div class="actions">
      ${button('Apply', apply, { primary: true, description: `Apply the edit to ${name}` })}
      ${locationLink(edit.location)} ${source === 'model' ? originTag('model') : nothing}
    </div>`;
}
