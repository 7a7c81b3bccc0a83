import { html, nothing, type TemplateResult } from 'lit-html';
import { auditOutcomes, type CloneAuditReport, type DetectorAudit } from '../../engine/reports/clone-audit';
import { auditNotices, figure, measureMeanings, rankingNote } from '../../engine/reports/clone-wording';
import { section } from '../parts/disclosure';
import { notesView } from '../parts/facts';
import { icon } from '../parts/marks';
import { notRunView, problemView } from '../parts/problem';
import { plural } from '../parts/text';
import type { ReportView } from '../report-view';
import { bar } from './bar';

const outcomeNames = { tp: 'True positives', fp: 'False positives', tn: 'True negatives', fn: 'False negatives' };

export function auditView(report: CloneAuditReport): ReportView {
  const { problem, detectors, warnings } = report;
  if (problem) return notRunView(problem);
  /** Each bar has its detector's name and its figure, so colour is never needed. */
  const chart = (title: string, of: (audit: DetectorAudit) => number | null, meaning = '', most = 1) => {
    const least = detectors.some((each) => (of(each) ?? 0) < 0) ? -most : 0;
    const rows = detectors.map((each) => {
      const value = of(each);
      return html`<tr>
        <th scope="row" title=${each.name}>${each.name}</th>
        <td>${value === null ? nothing : bar(value, [least, most])}</td>
        <td class="score">${value === null ? 'no data' : figure(value, most > 1 ? 1 : 3)}</td>
      </tr>`;
    });
    return html`<table class="chart">
      <caption><strong>${title}</strong> <span class="quiet">${meaning}</span></caption>${rows}
    </table>`;
  };
  const decisions = [
    chart('MCC', ({ mcc }) => mcc),
    chart('Balanced accuracy', ({ balancedAccuracy }) => balancedAccuracy),
    chart('F1', ({ f1 }) => f1),
    chart('Consistency', ({ consistency }) => consistency, 'The same decision in two runs.'),
  ];
  const grounds = [
    chart('Alignment %', ({ alignment }) => alignment, measureMeanings.alignment, 100),
    chart('Confounding, core', ({ confounding }) => confounding.core, measureMeanings.confounding),
    chart('Confounding, all', ({ confounding }) => confounding.all),
  ];
  const effects = [
    chart('Aggregate', ({ ace }) => ace.aggregate.effect, measureMeanings.ace),
    ...auditOutcomes.map((outcome) => chart(outcomeNames[outcome], ({ ace }) => ace[outcome].both.effect)),
  ];
  const best = detectors.filter(({ rank }) => rank === 1).map(({ name }) => name);
  const standing = best.length > 1 ? `${best.join(' and ')} tie` : `${best[0]} ranks first`;
  return {
    verdict: html`${icon('graph')}<span>${detectors.length > 1 ? standing : `Audited ${best[0]}`}</span>`,
    body: html`<div class="lead">
        ${warnings.map((warning) => problemView(warning, 'warning'))}
        <ol>${detectors.map(rankView)}</ol><p class="quiet">${rankingNote(report)}</p>
      </div>
      ${section('Decisions', { open: true }, decisions)} ${section('Grounds', { open: true }, grounds)}
      ${section('Causal effect', { open: true }, effects)} ${notesView(auditNotices(report))}`,
  };
}

function rankView({ rank, name, pairs, counts }: DetectorAudit): TemplateResult {
  const tally = auditOutcomes.map((outcome) => `${counts[outcome]}\u00a0${outcome.toUpperCase()}`).join(', ');
  return html`<li><strong>${rank}. ${name}</strong><br>
    <span class="quiet">${plural(pairs, 'pair')}: ${tally}</span></li>`;
}
