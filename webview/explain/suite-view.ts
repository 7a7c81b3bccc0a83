import { html, nothing } from 'lit-html';
import type { Cause, ExplainReport } from '../../engine/reports/explain';
import { causeName, shownCause, suiteHeadline } from '../../engine/reports/explain-wording';
import { host } from '../host';
import { disclosure, section } from '../parts/disclosure';
import { link, locationLink } from '../parts/links';
import { icon } from '../parts/marks';
import { plural } from '../parts/text';
import type { ReportView } from '../report-view';
import { explainView } from './explain-view';
import { standing } from './ranking-view';

const testsListed = 50;

/** The causes of a suite's failures, and beneath them the whole report on the chosen one. */
export function suiteView(report: ExplainReport, running: boolean, selected: number, folder?: string): ReportView {
  const { causes = [] } = report;
  if (causes.length === 0) return { ...explainView(report, running, folder), title: undefined };
  const rows = causes.map((cause, index) => causeView(cause, index, index === selected));
  return {
    verdict: html`${icon('error', 'bad')}<span>${suiteHeadline(report)}</span>`,
    body: html`${section('Causes', { open: true }, rows)} ${explainView(shownCause(report, selected), running, folder).body}`,
  };
}

function causeView(cause: Cause, index: number, isSelected: boolean) {
  const { tests, suspects } = cause;
  const name = `${index + 1}. ${causeName(cause)}`;
  const title = isSelected ? html`<strong>${name}</strong>` : link(name, () => host.act({ name: 'select', index }));
  const items = tests.slice(0, testsListed).map(({ id, location }) => {
    const label = id.replace(/^.*?::/s, '');
    return html`<li>${location ? locationLink(location, label) : label}</li>`;
  });
  const rest = tests.length > testsListed ? html`<li>${tests.length - testsListed} more</li>` : nothing;
  const heading = { key: `cause ${tests[0]?.id}`, summary: plural(tests.length, 'failing test') };
  return html`<div class="cause" aria-current=${isSelected}>
    <p>${title} ${suspects[0] ? standing(suspects[0]) : nothing}</p>
    ${disclosure(heading, html`<ul class="evidence">${items}${rest}</ul>`)}
  </div>`;
}
