import { html, nothing, type TemplateResult } from 'lit-html';
import type { TaskState, ViewReport } from '../engine/reports/view-messages';
import { assertionsView } from './assertions/assertions-view';
import { observedView } from './assertions/observed-view';
import { checkView } from './changes/check-view';
import { refactoringView } from './changes/refactoring-view';
import { auditView } from './clones/audit-view';
import { editView } from './clones/edit-view';
import { groupsView } from './clones/groups-view';
import { pairView } from './clones/pair-view';
import { doctorView } from './doctor-view';
import { explainView } from './explain/explain-view';
import { suiteView } from './explain/suite-view';
import { evaluationView, patchView } from './explain/trials-view';
import { host } from './host';
import { breakable } from './parts/code';
import { link } from './parts/links';
import { callout, icon } from './parts/marks';
import { problemView } from './parts/problem';
import { button } from './parts/toolkit';
import type { ReportView } from './report-view';
import { fragmentView } from './run/fragment-view';

/** The frame round any report: what was asked, how far it has come, and whether it still holds. */
export function taskView(task: TaskState, decision: string | undefined): TemplateResult {
  const { title, status, report, staleFiles, unsavedData } = task;
  const running = status.kind === 'running';
  const view = report && reportView(report, running, task);
  const state = {
    running: html`${icon('loading')}<span>${running ? status.progress : nothing}</span>`,
    done: view?.verdict,
    cancelled: html`${icon('circle-slash')}<span>${report ? 'Cancelled; this report is incomplete' : 'Cancelled'}</span>`,
    stopped: html`${icon('error', 'bad')}<span>${report ? 'Stopped; this report is incomplete' : 'Stopped'}</span>`,
  }[status.kind];
  // One button serves for both, so that it keeps the focus when the run ends.
  const control = button(
    running ? 'Cancel' : 'Run again',
    () => host.run(running ? 'inquest.cancel' : 'inquest.runAgain'),
    {
      primary: !running && staleFiles.length > 0,
    },
  );
  const stale = html`<strong>Out of date:</strong> ${staleFiles.join(', ')} changed after this run began.`;
  const save = link('Save and run again', () => host.run('inquest.saveAndRunAgain'));
  const unsaved = html`<strong>Unsaved:</strong> ${unsavedData.join(', ')}. The code may have read what is on disk. ${save}`;
  const undo = link('Undo', () => host.run('inquest.undoDecision'), `Undo: ${decision}`);
  return html`<header data-status=${status.kind} ?data-stale=${!running && staleFiles.length > 0}>
      <h1 title=${view?.title ?? title}>${breakable(view?.title ?? title)}</h1>
      <div class="status-row"><div class="status" role="status">${state}</div>${control}</div>
      <div role="alert">${staleFiles.length > 0 ? callout('warning', stale) : nothing}</div>
      <div class="decision" aria-live="polite">${decision ? html`${decision} ${undo}` : nothing}</div>
    </header>
    ${unsavedData.length > 0 && staleFiles.length === 0 ? html`<div class="lead">${callout('warning', unsaved)}</div>` : nothing}
    ${status.kind === 'stopped' ? html`<div class="lead">${problemView(status.problem, 'bad')}</div>` : nothing}
    ${view?.body}`;
}

function reportView(report: ViewReport, running: boolean, { selected, folder }: TaskState): ReportView {
  switch (report.kind) {
    case 'explain':
      return report.causes ? suiteView(report, running, selected, folder) : explainView(report, running, folder);
    case 'patch':
      return patchView(report);
    case 'evaluation':
      return evaluationView(report);
    case 'run':
      return fragmentView(report, selected);
    case 'check':
      return report.whole ? refactoringView(report) : checkView(report);
    case 'oracles':
      return report.observing ? observedView(report, running) : assertionsView(report);
    case 'doctor':
      return doctorView(report);
    case 'clones':
      return groupsView(report);
    case 'clones-explain':
      return pairView(report);
    case 'clones-edit':
      return editView(report);
    case 'clones-audit':
      return auditView(report);
  }
}
