import { html, nothing, type TemplateResult } from 'lit-html';
import type { ShownPair } from '../../engine/reports/clone-views';
import { segmentValues, signed, typeWords, valueWords } from '../../engine/reports/clone-wording';
import { host } from '../host';
import { section } from '../parts/disclosure';
import { link, locationLink } from '../parts/links';
import { callout, icon, originTag } from '../parts/marks';
import { notRunView, problemView } from '../parts/problem';
import { button } from '../parts/toolkit';
import type { ReportView } from '../report-view';
import { behaviourView } from './behaviour-view';
import { removalsView, segmentsView } from './removals-view';

export function pairView(report: ShownPair): ReportView {
  const { problem, a, b, type, detector, confounding } = report;
  if (problem) return notRunView(problem);
  const choose = link(detector.name, () => host.run('inquest.chooseCloneDetector'), 'Choose another detector');
  const places = [a, b].map((each, at) => [at > 0 ? ' and ' : '', each && locationLink(each.location)]);
  const legend = segmentValues.map(
    (value) =>
      html`<li><span class="value">${signed(value)}</span><span data-value=${value}>${valueWords[value]}</span></li>`,
  );
  const note = confounding?.confounded ? callout('warning', confounding.note) : html`<p>${confounding?.note}</p>`;
  return {
    title: `${a?.name} and ${b?.name}`,
    verdict: verdict(report),
    body: html`<div class="lead">
        <p>${places}${type ? `: ${typeWords[type]}` : ''}. Detector: ${choose} ${originTag(detector.origin)}</p>
        ${report.warnings.map((warning) => problemView(warning, 'warning'))} ${confounding ? note : nothing}
        <ul class="legend" aria-label="Legend" title="Core is what a function’s result or effects depend on.">
          ${legend}
        </ul>
      </div>
      ${section('Counterfactuals', { open: true, aside: 'score without' }, removalsView(report))}
      ${section('Behaviour', { open: true }, behaviourView(report))}
      ${section('Segments', { open: true, aside: 'effect on score' }, segmentsView(report))}
      ${section('Your labels', { open: true }, labelsView(report))}`,
  };
}

/** It stays in sight while the reader toggles segments further down. */
function verdict({ clone, score, toggled, isAsking }: ShownPair): TemplateResult {
  const decision = clone ? 'Clones' : 'Not clones';
  if (isAsking) return html`${icon('loading')}<span>${decision}: ${score.toFixed(2)} → …</span>`;
  if (!toggled) return html`${icon(clone ? 'copy' : 'diff')}<span>${decision}: score ${score.toFixed(2)}</span>`;
  if (toggled.struck.length === 0) return html`${icon('info')}<span>That goes only with more of its statement</span>`;
  const outcome = toggled.flipped ? html`<strong>flips to ${toggled.clone ? '' : 'not '}clones</strong>` : 'holds';
  return html`${icon(toggled.flipped ? 'arrow-swap' : 'dash')}
    <span>${decision}: ${score.toFixed(2)} → ${toggled.score.toFixed(2)}, ${outcome}</span>`;
}

function labelsView({ labelledClone }: ShownPair): TemplateResult {
  const undo = link('Take yours back', () => host.run('inquest.unlabelPair'));
  const said = html`<p>People say that these are ${labelledClone ? '' : 'not '}clones. ${undo}</p>`;
  return html`${labelledClone === undefined ? nothing : said}
    <div class="actions">
      ${button('Clones', () => host.run('inquest.labelClone'), { description: 'Label as clones' })}
      ${button('Not clones', () => host.run('inquest.labelNotClone'), { description: 'Label as not clones' })}
    </div>
    <p class="quiet">To label a part, select it, right-click and choose Label for This Pair.</p>`;
}
