import { html, nothing } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { Evidence, ExplainReport, Suspect } from '../../engine/reports/explain';
import { breakable, prose } from '../parts/code';
import { disclosure, section } from '../parts/disclosure';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { percent } from '../parts/text';

const leadersShown = 5;

export function rankingView({ suspects, confidence }: ExplainReport) {
  if (suspects.length === 0) return nothing;
  const rest = suspects.length - leadersShown;
  const rows = (from: number, to?: number) =>
    repeat(suspects.slice(from, to), suspectKey, (suspect, index) => suspectView(suspect, from + index));
  return section(
    'Ranking',
    { open: true, aside: originTag('predicted') },
    html`<p><strong>Confidence ${percent(confidence)}</strong>
        <span class="quiet">that the first suspect is at fault</span></p>
      ${rows(0, leadersShown)}
      ${rest > 0 ? disclosure({ key: 'more suspects', summary: `${rest} more`, kind: 'rest' }, rows(leadersShown)) : nothing}`,
  );
}

export const suspectKey = ({ name, location }: Suspect) => `${location.file}:${location.startLine} ${name}`;

export function standing({ confirmed }: Suspect) {
  return confirmed
    ? html`<span class="standing">${icon('verified-filled', 'good')}confirmed</span>`
    : html`<span class="standing quiet">unconfirmed</span>`;
}

function suspectView(suspect: Suspect, place: number) {
  const { name, score, location, evidence, confirmed } = suspect;
  const summary = html`<span class="grow">${place + 1}. <span class="name">${breakable(name)}</span></span>
    ${confirmed ? html`<span role="img" aria-label="confirmed" title="Confirmed">${icon('verified-filled', 'good')}</span>` : nothing}
    <progress value=${score} max="1" aria-hidden="true"></progress>
    <span class="score" title="Score">${score.toFixed(2)}</span>`;
  return disclosure(
    { key: `suspect ${suspectKey(suspect)}`, summary, kind: 'suspect' },
    html`<p>${locationLink(location, `${location.file}:${location.startLine}`)}</p>
      <ul class="evidence">${evidence.map(evidenceView)}</ul>`,
  );
}

function evidenceView({ text, origin, location }: Evidence) {
  return html`<li>${originTag(origin)} ${prose(text)} ${location ? locationLink(location) : nothing}</li>`;
}
