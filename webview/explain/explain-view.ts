import { html, nothing, type TemplateResult } from 'lit-html';
import type { ExplainReport } from '../../engine/reports/explain';
import { askedName } from '../../engine/reports/explain-wording';
import { host } from '../host';
import { prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { notesView } from '../parts/facts';
import { link } from '../parts/links';
import { callout, icon } from '../parts/marks';
import { problemView, remediesView } from '../parts/problem';
import { plural } from '../parts/text';
import { button } from '../parts/toolkit';
import type { ReportView } from '../report-view';
import { chainView, warningsView } from './chain-view';
import { failureView } from './failure-view';
import { historyView } from './history-view';
import { hypothesesView } from './hypotheses-view';
import { investigationView } from './investigation-view';
import { rankingView } from './ranking-view';
import { runView } from './run-view';

export function explainView(report: ExplainReport, running: boolean, folder?: string): ReportView {
  const { problem, testLooksWrong, investigation } = report;
  // Hypotheses and problems say at length what the explanation says in short.
  const summary = report.hypotheses.length === 0 && !problem && !running;
  const wrongTest = html`<strong>The test itself may be wrong.</strong> ${prose(testLooksWrong ?? '')}`;
  const noModel = html`<strong>The model added nothing.</strong> ${prose(investigation?.failure ?? '')}
    ${remediesView(investigation?.failure ?? '')}`;
  return {
    title: askedName(report),
    verdict: verdict(report),
    body: html`<div class="lead">${[
      summary ? html`<p>${prose(report.explanation)}</p>` : nothing,
      summary ? othersView(report) : nothing,
      problem ? problemView(problem, report.outcome === 'not-run' ? 'bad' : 'warning') : nothing,
      testLooksWrong ? callout('warning', wrongTest) : nothing,
      investigation?.failure ? callout('warning', noModel) : nothing,
    ]}</div>
      ${failureView(report)} ${warningsView(report)} ${historyView(report)}
      ${hypothesesView(report)} ${chainView(report)} ${rankingView(report)}
      ${report.failure ? ideasView() : nothing}
      ${investigation ? investigationView(investigation, running) : nothing} ${notesView(report.notes)} ${runView(report, folder)}`,
  };
}

/** A pass says nothing of the tests that were not asked about. */
function othersView({ outcome, picked }: ExplainReport) {
  if (outcome !== 'passed' || !picked?.others) return nothing;
  const all = link('Explain the whole file', () => host.act({ name: 'whole-file', index: 0 }));
  return html`<p>Its file has ${plural(picked.others, 'other test')}, which did not run. ${all}</p>`;
}

const ideasView = () =>
  section(
    'Your own ideas',
    { open: true },
    html`<div class="actions">
      ${button('Evaluate at the cursor…', () => host.run('inquest.evaluate'))}
      ${button('Try a patch…', () => host.run('inquest.tryPatch'))}
    </div>`,
  );

function verdict({ outcome, suspects }: ExplainReport): TemplateResult {
  if (outcome === 'passed') return html`${icon('pass', 'good')}<span>Passed</span>`;
  if (outcome === 'flaky') return html`${icon('warning', 'warning')}<span>Flaky</span>`;
  if (outcome === 'not-run') return html`${icon('circle-slash')}<span>Nothing ran</span>`;
  const confirmed = suspects.some((suspect) => suspect.confirmed);
  return html`${icon('error', 'bad')}<span>Failed; ${confirmed ? 'cause confirmed' : 'no cause confirmed'}</span>`;
}
