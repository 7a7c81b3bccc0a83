import { html, nothing } from 'lit-html';
import { headlineOf, valueLines } from '../../engine/reports/trial-wording';
import type { EvaluationReport } from '../../engine/reports/trials';
import type { ShownPatch } from '../../engine/reports/view-messages';
import { judgedView } from '../changes/function-view';
import { host } from '../host';
import { breakable, codeBlock } from '../parts/code';
import { section } from '../parts/disclosure';
import { notesView } from '../parts/facts';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { notRunView } from '../parts/problem';
import { plural } from '../parts/text';
import { button } from '../parts/toolkit';
import type { ReportView } from '../report-view';

export function patchView(report: ShownPatch): ReportView {
  const { outcome, problem, failures, comparison, edits } = report;
  if (problem) return notRunView(problem);
  const tests = (title: string, ids: string[], mark: ReturnType<typeof icon>) => {
    const rows = ids.map((id) => {
      const failure = failures.find((each) => each.id === id)?.failure;
      return html`<li class="with-icon">${mark}<div class="grow">${breakable(id)}${failure ? codeBlock(failure) : nothing}</div></li>`;
    });
    return ids.length > 0
      ? section(title, { open: true, aside: originTag('observed') }, html`<ul>${rows}</ul>`)
      : nothing;
  };
  const apply = button('Apply', () => host.act({ name: 'apply', index: 0 }), {
    primary: true,
    description: 'Apply the patch',
  });
  const words = outcome === 'fixes' ? 'Fixes the test' : outcome === 'breaks' ? 'Breaks other tests' : 'Still fails';
  const others = comparison?.functions.map((each) => judgedView(each, false)) ?? [];
  return {
    verdict: html`${outcome === 'fixes' ? icon('pass', 'good') : icon('error', 'bad')}<span>${words}</span>`,
    body: html`<div class="lead">
        <p>${headlineOf(report)} It edits ${report.files.join(', ')}.</p>
        ${edits ? html`<div class="actions">${apply} ${button('Open diff', () => host.act({ name: 'diff', index: 0 }))}</div>` : nothing}
      </div>
      ${tests('Broken', report.testsBroken, icon('error', 'bad'))}
      ${tests('Still failing', report.testsStillFailing, icon('error', 'bad'))}
      ${tests('Fixed', report.testsFixed, icon('pass', 'good'))}
      ${others.length > 0 ? section('What it changes', { open: true }, others) : nothing} ${notesView(report.notes)}`,
  };
}

export function evaluationView(report: EvaluationReport): ReportView {
  const { problem, times, location, test } = report;
  if (problem) return notRunView(problem);
  const rows = valueLines(report).map((line) => html`<li>${line}</li>`);
  const name = breakable(test?.id.replace(/^.*?::/s, '') ?? '');
  return {
    verdict:
      times > 0
        ? html`${icon('eye')}<span>Evaluated ${plural(times, 'time')}</span>`
        : html`${icon('circle-slash')}<span>Line not reached</span>`,
    body: html`<div class="lead">
        <p>In <span class="name">${name}</span>, just before ${location ? locationLink(location) : nothing}</p>
        ${rows.length > 0 ? html`<ul class="values" aria-label="Values">${rows}</ul>` : nothing}
        <div class="actions">
          ${button('Evaluate at the cursor…', () => host.run('inquest.evaluate'))}
        </div>
      </div>
      ${notesView(report.notes)}`,
  };
}
