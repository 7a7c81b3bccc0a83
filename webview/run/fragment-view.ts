import { html, nothing, type TemplateResult } from 'lit-html';
import type { FragmentRun, RunReport } from '../../engine/reports/run';
import type { PinnedRunReport } from '../../engine/reports/view-messages';
import { failureOf, valueSources } from '../../engine/reports/view-wording';
import { host } from '../host';
import { codeBlock } from '../parts/code';
import { section } from '../parts/disclosure';
import { factsView, notesView } from '../parts/facts';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { problemView } from '../parts/problem';
import { lineRanges, plural } from '../parts/text';
import { iconButton } from '../parts/toolkit';
import type { ReportView } from '../report-view';
import { computedView, effectsView, inventedView, pinsView } from './values-view';

export function fragmentView(report: PinnedRunReport, selected: number): ReportView {
  const { location, problem, problemLocation } = report;
  const { file, startLine, endLine } = location;
  const run = report.runs[selected];
  const lines = startLine === endLine ? `line ${startLine}` : `lines ${startLine}–${endLine}`;
  const name = file.slice(file.lastIndexOf('/') + 1).replace(/#.*/, '');
  return {
    title: run ? `${name}, ${lines}` : name,
    verdict: verdict(report),
    body: html`<div class="lead">${[
      problem ? problemView(problem, 'bad') : nothing,
      problemLocation ? html`<p>Go to ${locationLink(problemLocation)}</p>` : nothing,
      run ? [stepper(report, selected), endingView(run)] : nothing,
    ]}</div>
      ${pinsView(report)}
      ${run ? [inventedView(run), outputView(run), effectsView(run), computedView(run)] : nothing}
      ${notesView(report.notices)} ${run ? aboutView(report) : nothing}`,
  };
}

function verdict({ outcome, coverage: { executable, executed } }: RunReport): TemplateResult {
  if (outcome === 'not-run') return html`${icon('circle-slash')}<span>Nothing ran</span>`;
  const mark = executed.length === executable.length ? icon('pass', 'good') : icon('warning', 'warning');
  return html`${mark}<span>${executed.length} of ${plural(executable.length, 'line')} reached</span>`;
}

/** It wraps round, so that neither button is ever disabled and drops the focus. */
function stepper({ runs: { length } }: RunReport, selected: number) {
  if (length < 2) return nothing;
  const step = (by: number) => () => host.act({ name: 'select', index: (selected + by + length) % length });
  return html`<div class="stepper">
    <strong class="grow" aria-live="polite">Run ${selected + 1} of ${length}</strong>
    ${iconButton(icon('chevron-left'), 'Previous run', step(-1))}${iconButton(icon('chevron-right'), 'Next run', step(1))}
  </div>`;
}

function endingView(run: FragmentRun) {
  const { outcome, detail, line, called } = run;
  const failure = failureOf(run);
  const subject = called ? html`<code>${called}</code>` : 'It';
  const where = line ? ` on line ${line}` : '';
  if (failure) {
    return html`<p>${subject} ${outcome === 'raised' ? 'raised an exception' : 'did not finish'}${where}.</p>
      <pre class="failure">${failure}</pre>`;
  }
  if (outcome === 'completed') return html`<p>${subject} ran to its end.</p>`;
  return html`<p>${subject} ${outcome === 'exited' ? 'exited with' : 'returned'} <code>${detail}</code>${where}.</p>`;
}

function outputView({ output }: FragmentRun) {
  return output ? section('Output', { open: true, aside: originTag('observed') }, codeBlock(output)) : nothing;
}

function aboutView(report: RunReport) {
  const { coverage, runs, runsTried, runtime, sandbox, seed } = report;
  const unreached = coverage.executable.filter((line) => !coverage.executed.includes(line));
  const legend = [
    [icon('check', 'good'), 'reached in this run'],
    [icon('dash'), 'reached in another run'],
    [icon('close', 'bad'), `reached in no run${unreached.length > 0 ? `: ${lineRanges(unreached)}` : ''}`],
    [icon('warning', 'warning'), 'this run stopped here'],
  ].map(([mark, meaning]) => html`<li class="with-icon">${mark}<span>${meaning}</span></li>`);
  const facts = {
    Runs: `${runsTried} tried, ${runs.length} shown`,
    'Values by': `${valueSources(report)}, seed ${seed}`,
    Runtime: runtime,
    Sandbox: sandbox ?? 'none from the OS',
  };
  return section(
    'All runs',
    { open: true },
    html`<ul aria-label="Marks in the gutter">${legend}</ul>${factsView(facts)}`,
  );
}
