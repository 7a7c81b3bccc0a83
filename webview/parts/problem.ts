import { html, nothing, type TemplateResult } from 'lit-html';
import type { Problem } from '../../engine/reports/common';
import { host } from '../host';
import type { ReportView } from '../report-view';
import { prose } from './code';
import { callout, icon } from './marks';
import { button } from './toolkit';

/** The buttons that lead to what a message names. */
export function remediesView(message: string) {
  const buttons = host.remediesFor(message).map((remedy) => button(remedy.label, () => host.follow(remedy)));
  return buttons.length > 0 ? html`<div class="actions">${buttons}</div>` : nothing;
}

export function problemView({ code, cause, cure }: Problem, tone: 'bad' | 'warning'): TemplateResult {
  const trust = button('Manage workspace trust', () => host.run('workbench.trust.manage'), { primary: true });
  return callout(
    tone,
    html`<p class="lines">${prose(cause)}</p>
      <p><strong>What to do:</strong> ${prose(cure)}</p>
      ${code === 'untrusted' ? trust : remediesView(cure)}`,
  );
}

export const notRunView = (problem: Problem): ReportView => ({
  verdict: html`${icon('circle-slash')}<span>Not run</span>`,
  body: html`<div class="lead">${problemView(problem, 'bad')}</div>`,
});
