import { html, nothing, type TemplateResult } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { FunctionOracles } from '../../engine/reports/oracles';
import type { ShownOraclesReport } from '../../engine/reports/shown-oracles';
import { host } from '../host';
import { breakable, prose } from '../parts/code';
import { disclosure, section } from '../parts/disclosure';
import { notesView } from '../parts/facts';
import { link, locationLink } from '../parts/links';
import { icon } from '../parts/marks';
import { problemView } from '../parts/problem';
import { plural } from '../parts/text';
import { button, iconButton } from '../parts/toolkit';
import type { ReportView } from '../report-view';
import { assertionView } from './assertion-view';

export function assertionsView(report: ShownOraclesReport): ReportView {
  const { functions, problem, model, test } = report;
  const all = functions.flatMap(({ oracles }) => oracles);
  const functionView = ({ name, location, oracles }: FunctionOracles, index: number) => {
    const cards = repeat(
      oracles,
      ({ key }) => key,
      (oracle) => assertionView(oracle, all.indexOf(oracle), test?.key === oracle.key ? test : undefined),
    );
    const own = link('Check your own…', () => host.act({ name: 'own', index }), `Check your own assertion of ${name}`);
    const summary = html`<h2 class="name">${breakable(name)}</h2><span class="aside">${locationLink(location)}</span>`;
    return disclosure(
      { key: `assertions ${name}`, summary, open: true, kind: 'section' },
      html`<ul>${cards}</ul><p>${own}</p>`,
    );
  };
  const isOwn = all.some(({ origin }) => origin === 'given');
  const verify = button('Check by running', () => host.act({ name: 'verify', index: 0 }), { primary: true });
  const scorer = button(model ? 'Use the built-in scorer' : 'Ask a model', () =>
    host.act({ name: model ? 'built-in' : 'ask-model', index: 0 }),
  );
  const actions = html`<div class="actions">
    ${all.length > 0 ? verify : nothing} ${model || report.read.functions > 0 ? scorer : nothing}
  </div>`;
  const chosen = model && link(model, () => host.run('inquest.chooseModel'), 'Choose another model');
  const source = html`<p>What the documentation promises, as read by ${chosen ?? 'the built-in scorer'}.</p>`;
  return {
    verdict: verdict(report),
    body: html`<div class="lead">
        ${problem ? problemView(problem, 'bad') : isOwn ? nothing : all.length > 0 ? source : nothingFound(report)}
        ${isOwn ? nothing : actions}
      </div>
      ${repeat(functions, ({ name, location }) => `${name} ${location.startLine}`, functionView)}
      ${unreadView(report)} ${dismissedView(report)} ${notesView(report.notices)}`,
  };
}

function verdict({ functions, outcome }: ShownOraclesReport): TemplateResult {
  const all = functions.flatMap(({ oracles }) => oracles);
  const count = (status: string) => all.filter((oracle) => oracle.status === status).length;
  const [violated, held] = [count('violated'), count('holds')];
  if (violated > 0) return html`${icon('warning', 'warning')}<span>${violated} of ${all.length} violated</span>`;
  if (outcome === 'not-run') return html`${icon('circle-slash')}<span>Nothing ran</span>`;
  if (all.length === 0) return html`${icon('circle-slash')}<span>Nothing to suggest</span>`;
  if (held === 0) return html`${icon('lightbulb')}<span>${plural(all.length, 'suggestion')}, unchecked</span>`;
  const mark = held === all.length ? icon('pass', 'good') : icon('question');
  return html`${mark}<span>${held} of ${all.length} held</span>`;
}

function nothingFound({ read, dismissed }: ShownOraclesReport): TemplateResult {
  if (dismissed.length > 0) return html`<p>Every suggestion here has been dismissed.</p>`;
  return html`<p>
    ${read.functions === 0 ? 'No documented function was found.' : 'No sentence here gives a condition to assert.'}
    Suggestions come from doc comments that say what a function needs, what it returns or when it throws. You can also
    ${link('observe what the code does', () => host.run('inquest.observeFile'))}.
  </p>`;
}

function unreadView({ unread = [], functions }: ShownOraclesReport) {
  if (unread.length === 0) return nothing;
  const rows = unread.map(
    ({ sentence, location, dropped }) => html`<li class="unread">
      <p><q>${prose(sentence)}</q> ${locationLink(location)}</p>
      ${dropped ? html`<p class="quiet">Dropped as a misreading: <code>${dropped.expression}</code>. ${dropped.reason}</p>` : nothing}
    </li>`,
  );
  const open = functions.length <= 1 || unread.some(({ dropped }) => dropped);
  return section(
    'Gave nothing',
    { open, aside: unread.length },
    html`<p class="quiet">No assertion came from these sentences.</p><ul>${rows}</ul>`,
  );
}

function dismissedView({ dismissed }: ShownOraclesReport) {
  if (dismissed.length === 0) return nothing;
  const rows = dismissed.map(
    ({ function: name, expression }, index) => html`<li class="dismissed">
      <span class="grow"><span class="name">${expression}</span> <span class="quiet">in ${name}</span></span>
      ${iconButton(icon('discard'), `Restore ${expression}`, () => host.act({ name: 'restore', index }))}
    </li>`,
  );
  return section('Dismissed', { open: true, aside: dismissed.length }, html`<ul>${rows}</ul>`);
}
