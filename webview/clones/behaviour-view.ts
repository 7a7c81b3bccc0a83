import { html, nothing, type TemplateResult } from 'lit-html';
import type { CloneBehaviour } from '../../engine/reports/clone-behaviour';
import type { ShownPair } from '../../engine/reports/clone-views';
import { behaviourWords } from '../../engine/reports/clone-wording';
import { witnessView } from '../changes/function-view';
import { host } from '../host';
import { prose } from '../parts/code';
import { icon } from '../parts/marks';
import { problemView } from '../parts/problem';
import { button } from '../parts/toolkit';

export function behaviourView(report: ShownPair): TemplateResult {
  const { behaviour, isRunning } = report;
  const running = html`<p class="with-icon">${icon('loading')}<span>Running both on invented inputs</span></p>`;
  return html`<div class="actions">
      ${button('Do they behave the same?', () => host.act({ name: 'behaviour', index: 0 }))}
    </div>
    <div aria-live="polite">${isRunning ? running : behaviour && answerView(behaviour, report)}</div>`;
}

function answerView({ outcome, reason, problem, witness, notices }: CloneBehaviour, { a, b }: ShownPair) {
  if (problem) return problemView(problem, 'warning');
  const mark = outcome === 'alike' ? icon('pass', 'good') : icon(outcome === 'different' ? 'diff' : 'question');
  const names: [string, string] = a && b && a.name !== b.name ? [a.name, b.name] : ['Left', 'Right'];
  return html`<p class="with-icon">${mark}<span><strong>${behaviourWords[outcome]}</strong> ${prose(reason)}</span></p>
    ${witness ? witnessView(witness, names) : nothing}
    ${notices.map((notice) => html`<p class="quiet">${notice}</p>`)}`;
}
