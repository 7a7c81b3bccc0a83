import { html, nothing } from 'lit-html';
import type { DoctorCheck, DoctorReport } from '../engine/reports/doctor';
import { prose } from './parts/code';
import { icon } from './parts/marks';
import { remediesView } from './parts/problem';
import type { ReportView } from './report-view';

export function doctorView({ checks }: DoctorReport): ReportView {
  const missing = checks.filter(({ status }) => status === 'missing').length;
  return {
    verdict:
      missing === 0
        ? html`${icon('pass', 'good')}<span>Everything was found</span>`
        : html`${icon('warning', 'warning')}<span>${missing} of ${checks.length} missing</span>`,
    body: html`<ul class="lead">${checks.map(checkView)}</ul>`,
  };
}

function checkView({ name, status, detail, cure }: DoctorCheck) {
  return html`<li class="with-icon">
    ${status === 'found' ? icon('pass', 'good') : icon('warning', 'warning')}
    <div>
      <strong>${name}</strong> <span class="quiet">${status}</span>
      <p class="lines">${prose(detail)}</p>
      ${cure ? html`<p><strong>What to do:</strong> ${prose(cure)}</p>${remediesView(cure)}` : nothing}
    </div>
  </li>`;
}
