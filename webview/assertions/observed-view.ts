import { html, nothing, type TemplateResult } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import { basisInWords, isCovered, observedIn, tallyInWords } from '../../engine/reports/observed-wording';
import type { CaughtFault, FunctionOracles, OracleReport } from '../../engine/reports/oracles';
import type { ShownOraclesReport } from '../../engine/reports/shown-oracles';
import { host } from '../host';
import { breakable, codeBlock, prose } from '../parts/code';
import { disclosure, section } from '../parts/disclosure';
import { notesView } from '../parts/facts';
import { locationLink } from '../parts/links';
import { callout, icon, originTag } from '../parts/marks';
import { problemView } from '../parts/problem';
import { plural } from '../parts/text';
import { button, iconButton } from '../parts/toolkit';
import type { ReportView } from '../report-view';

export function observedView(report: ShownOraclesReport, running: boolean): ReportView {
  const { functions, problem, observing } = report;
  const all = observedIn(report);
  const functionView = ({ name, location, oracles, faults }: FunctionOracles) => {
    const cards = repeat(
      oracles,
      ({ key }) => key,
      (oracle) => cardView(oracle, all.indexOf(oracle)),
    );
    const summary = html`<h2 class="name">${breakable(name)}</h2><span class="aside">${locationLink(location)}</span>`;
    const tally = faults ? html`<p class="quiet">${tallyInWords(faults)}</p>` : nothing;
    return disclosure(
      { key: `observed ${name}`, summary, open: true, kind: 'section' },
      html`${tally}<ul>${cards}</ul>`,
    );
  };
  const lead = html`<p>These say what the code does, not what it should do. Read each before you keep it.</p>
    <div class="actions">${button('Add as tests', () => host.act({ name: 'insert', index: 0 }), { primary: true })}</div>`;
  return {
    verdict: verdict(report),
    body: html`<div class="lead">
        ${problem ? problemView(problem, 'bad') : all.length > 0 ? lead : nothingFound(report)}
        <div aria-live="polite">${observing?.added && !running ? addedView(observing.added, observing.isRepeat) : nothing}</div>
      </div>
      ${repeat(functions, ({ name, location }) => `${name} ${location.startLine}`, functionView)}
      ${unobservedView(report)} ${notesView(report.notices)}`,
  };
}

function verdict(report: ShownOraclesReport): TemplateResult {
  const { length } = observedIn(report);
  if (report.outcome === 'not-run') return html`${icon('circle-slash')}<span>Nothing ran</span>`;
  if (length === 0) return html`${icon('circle-slash')}<span>Nothing to assert</span>`;
  return html`${icon('eye')}<span>${plural(length, 'assertion')} observed</span>`;
}

function cardView(oracle: OracleReport, index: number): TemplateResult {
  const { key, expression, exception, input, assertion, catches = [] } = oracle;
  const [first, ...others] = catches;
  const heading =
    input === undefined ? 'Property' : exception ? html`Raises <span class="name">${exception}</span>` : 'Example';
  const more = html`<ul class="faults">${others.map((each) => html`<li>${faultView(each)}</li>`)}</ul>`;
  return html`<li class="assertion">
    <div class="heading"><h3>${heading}</h3>${originTag('observed')}</div>
    ${codeBlock(expression)}
    <div class="with-icon">${icon('bug')}<span>Catches ${first && faultView(first)}</span></div>
    ${others.length > 0 ? disclosure({ key: `faults ${key}`, summary: plural(others.length, 'other fault') }, more) : nothing}
    <div class="actions">
      <span class="quiet">${isCovered(oracle) ? 'Your tests already cover it' : basisInWords(oracle)}</span>
      <span class="tools">
        ${iconButton(icon('copy'), `Copy ${expression}`, () => host.copy(assertion))}
        ${iconButton(icon('close'), `Dismiss ${expression}`, () => host.act({ name: 'dismiss', index }))}
      </span>
    </div>
  </li>`;
}

const faultView = ({ description, location, missedByTests }: CaughtFault): TemplateResult =>
  html`${prose(description)} at ${locationLink(location)}${missedByTests ? html`, <strong>which your tests miss</strong>` : nothing}`;

const nothingFound = ({ unobserved = [] }: ShownOraclesReport) =>
  unobserved.length > 0 ? nothing : html`<p>No public function is left to observe here.</p>`;

const addedView = (files: string[], isRepeat = false): TemplateResult => {
  const listed = files.join(' and ');
  if (files.length === 0) return callout('warning', html`<strong>No test was added.</strong> The notes below say why.`);
  if (isRepeat) return callout('plain', `These tests are already in ${listed}.`);
  return callout('plain', `Tests were added to ${listed}, for you to save. They passed three times.`);
};

function unobservedView({ unobserved = [], functions }: ShownOraclesReport) {
  if (unobserved.length === 0) return nothing;
  const rows = unobserved.map(
    ({ name, location, reason }) =>
      html`<li><p><span class="name">${breakable(name)}</span> ${locationLink(location)}<br>${prose(reason)}</p></li>`,
  );
  return section(
    'Nothing observed',
    { open: functions.length === 0, aside: unobserved.length },
    html`<ul>${rows}</ul>`,
  );
}
