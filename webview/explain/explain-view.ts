import { html, nothing, type TemplateResult } from 'lit-html';
import type { ExplainReport } from '../../engine/reports/explain';
import { prose } from '../parts/code';
import { notesView } from '../parts/facts';
import { callout, icon } from '../parts/marks';
import { problemView } from '../parts/problem';
import type { ReportView } from '../report-view';
import { chainView, warningsView } from './chain-view';
import { failureView } from './failure-view';
import { historyView } from './history-view';
import { hypothesesView } from './hypotheses-view';
import { investigationView } from './investigation-view';
import { rankingView } from './ranking-view';
import { runView } from './run-view';

export function explainView(report: ExplainReport, running: boolean): ReportView {
  const { problem, testLooksWrong, investigation, tests } = report;
  const explained = tests.find(({ status }) => status === 'failed') ?? (tests.length === 1 ? tests[0] : undefined);
  // Hypotheses and problems say at length what the explanation says in short.
  const summary = report.hypotheses.length === 0 && !problem && !running;
  const wrongTest = html`<strong>The test itself may be wrong.</strong> ${prose(testLooksWrong ?? '')}`;
  const noModel = html`<strong>The model added nothing.</strong> ${investigation?.failure}`;
  return {
    // The file or the package would leave no room for the test's own name.
    title: explained?.id.replace(/^.*?::|^([a-z_]\w*\.)+(?=[A-Z][\w$.]*#)/, ''),
    verdict: verdict(report),
    body: html`<div class="lead">${[
      summary ? html`<p>${prose(report.explanation)}</p>` : nothing,
      problem ? problemView(problem, report.outcome === 'not-run' ? 'bad' : 'warning') : nothing,
      testLooksWrong ? callout('warning', wrongTest) : nothing,
      investigation?.failure ? callout('warning', noModel) : nothing,
    ]}</div>
      ${failureView(report)} ${warningsView(report)} ${historyView(report)} ${hypothesesView(report)} ${chainView(report)} ${rankingView(report)}
      ${investigation ? investigationView(investigation, running) : nothing} ${notesView(report.notes)} ${runView(report)}`,
  };
}

function verdict({ outcome, suspects }: ExplainReport): TemplateResult {
  if (outcome === 'passed') return html`${icon('pass', 'good')}<span>Passed</span>`;
  if (outcome === 'flaky') return html`${icon('warning', 'warning')}<span>Flaky</span>`;
  if (outcome === 'not-run') return html`${icon('circle-slash')}<span>Nothing ran</span>`;
  const confirmed = suspects.some((suspect) => suspect.confirmed);
  return html`${icon('error', 'bad')}<span>Failed; ${confirmed ? 'cause confirmed' : 'no cause confirmed'}</span>`;
}
