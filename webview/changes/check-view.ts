import { html, nothing, type TemplateResult } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { Verdict } from '../../engine/reports/check';
import type { ShownCheckReport } from '../../engine/reports/view-messages';
import { host } from '../host';
import { prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { factsView, notesView } from '../parts/facts';
import { link } from '../parts/links';
import { callout, icon } from '../parts/marks';
import { problemView } from '../parts/problem';
import { button } from '../parts/toolkit';
import type { ReportView } from '../report-view';
import { functionView, verdictIcon } from './function-view';

const order: Verdict[] = ['changed', 'inconclusive', 'preserved'];

export function checkView(report: ShownCheckReport): ReportView {
  const { problem, baseline, refactoring, runtime, sandbox, seed } = report;
  const [file] = report.files;
  const worstFirst = report.functions
    .map((verdict, index) => ({ verdict, index }))
    .sort((a, b) => order.indexOf(a.verdict.verdict) - order.indexOf(b.verdict.verdict));
  const cards = repeat(
    worstFirst,
    ({ verdict }) => `${verdict.name} ${verdict.location.file} ${verdict.location.startLine}`,
    ({ verdict, index }, place) => functionView(verdict, { index, open: place === 0, refactoring }),
  );
  const mode = refactoring
    ? link('Finish refactoring', () => host.run('inquest.finishRefactoring'))
    : link('Start refactoring', () => host.run('inquest.startRefactoring'));
  const choose = link(baseline, () => host.run('inquest.chooseBaseline'), 'Choose another baseline');
  const against = html`<p>Compared with ${choose}${file?.oldFile && `, where it is ${file.oldFile}`}. ${mode}</p>`;
  const askModel = html`<div class="actions">
    ${button('Ask a model for inputs', () => host.act({ name: 'ask-model', index: 0 }))}
  </div>`;
  const facts = { Runtime: runtime, Sandbox: sandbox ?? 'none from the OS', Seed: String(seed) };
  return {
    verdict: verdict(report),
    body: html`<div class="lead">
        ${problem?.code === 'unsupported-language' ? nothing : against}
        ${problem ? problemView(problem, file?.state === 'rejected' ? 'warning' : 'bad') : nothing}
        ${file?.reason ? html`<p>${prose(file.reason)}</p>` : nothing} ${savedTestView(report)}
        ${report.functions.some(({ verdict, runs }) => verdict === 'inconclusive' && runs > 0) ? askModel : nothing}
      </div>
      ${worstFirst.length > 0 ? section('Functions', { open: true, aside: tally(report) }, cards) : nothing}
      ${notesView(report.notices)} ${runtime ? section('This check', { open: true }, factsView(facts)) : nothing}`,
  };
}

function verdict({ outcome, verdict, files: [file], refactoring }: ShownCheckReport): TemplateResult {
  if (outcome === 'not-run' || !file?.verdict) return html`${icon('circle-slash')}<span>Nothing ran</span>`;
  if (file.state === 'unchanged') return html`${icon('check')}<span>Unchanged</span>`;
  const words = { changed: 'Behaviour changed', preserved: 'Likely preserved', inconclusive: 'Inconclusive' };
  return html`${verdictIcon(verdict, refactoring)}<span>${words[verdict]}</span>`;
}

function tally({ functions }: ShownCheckReport): string {
  const changed = functions.filter(({ verdict }) => verdict === 'changed').length;
  return functions.length > 1 ? `${changed} of ${functions.length} changed` : '';
}

function savedTestView({ savedTest: test }: ShownCheckReport) {
  if (!test) return nothing;
  if (test.outcome === 'declined') {
    return callout('warning', html`<strong>No test was added for ${test.function}.</strong> ${prose(test.reason)}`);
  }
  const added = html`A test was added to ${test.file}, for you to save. It passes on the old code and fails on the new.`;
  return callout('plain', added);
}
