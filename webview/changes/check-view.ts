import { html, nothing, type TemplateResult } from 'lit-html';
import type { ShownCheckReport } from '../../engine/reports/view-messages';
import { inputLine } from '../../engine/reports/witness-wording';
import { host } from '../host';
import { prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { factsView, notesView } from '../parts/facts';
import { link } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { problemView } from '../parts/problem';
import { button } from '../parts/toolkit';
import type { ReportView } from '../report-view';
import { acceptAllButton, acceptedView, cardsView, savedTestView } from './decisions-view';
import { verdictIcon } from './function-view';

export function checkView(report: ShownCheckReport): ReportView {
  const { problem, baseline, refactoring, runtime, sandbox, seed } = report;
  const [file] = report.files;
  const mode = refactoring
    ? link('Finish refactoring', () => host.run('inquest.finishRefactoring'))
    : link('Start refactoring', () => host.run('inquest.startRefactoring'));
  const choose = link(baseline, () => host.run('inquest.chooseBaseline'), 'Choose another baseline');
  const against = html`<p>Compared with ${choose}${file?.oldFile && `, where it is ${file.oldFile}`}.<br>${mode}</p>`;
  const askModel = button('Ask a model for inputs', () => host.act({ name: 'ask-model', index: 0 }));
  const isUndecided = report.functions.some(({ verdict, runs }) => verdict === 'inconclusive' && runs > 0);
  const tryInput = button('Try an input…', () => host.act({ name: 'own', index: 0 }));
  const actions = html`<div class="actions">${acceptAllButton(report)} ${tryInput} ${isUndecided ? askModel : nothing}</div>`;
  const given = (report.inputs ?? []).filter(({ model }) => !model).map((input) => html`<li>${inputLine(input)}</li>`);
  const inputs = section(
    'Your inputs',
    { open: true, aside: originTag('observed') },
    html`<ul class="values">${given}</ul>`,
  );
  const facts = { Runtime: runtime, Sandbox: sandbox ?? 'none from the OS', Seed: String(seed) };
  return {
    verdict: verdict(report),
    body: html`<div class="lead">
        ${problem?.code === 'unsupported-language' ? nothing : against}
        ${problem ? problemView(problem, file?.state === 'rejected' ? 'warning' : 'bad') : nothing}
        ${file?.reason ? html`<p>${prose(file.reason)}</p>` : nothing} ${savedTestView(report)}
        ${report.functions.length > 0 ? actions : nothing}
      </div>
      ${given.length > 0 ? inputs : nothing}
      ${report.functions.length > 0 ? section('Functions', { open: true, aside: tally(report) }, cardsView(report)) : nothing}
      ${acceptedView(report)}
      ${notesView(report.notices)} ${runtime ? section('This check', { open: true }, factsView(facts)) : nothing}`,
  };
}

function verdict({ outcome, verdict, files: [file], refactoring, accepted }: ShownCheckReport): TemplateResult {
  if (outcome === 'not-run' || !file?.verdict) return html`${icon('circle-slash')}<span>Nothing ran</span>`;
  if (file.state === 'unchanged')
    return html`${icon('check')}<span>${accepted.some((each) => each.file === file.file) ? 'Change accepted' : 'Unchanged'}</span>`;
  const words = { changed: 'Behaviour changed', preserved: 'Likely preserved', inconclusive: 'Inconclusive' };
  return html`${verdictIcon(verdict, refactoring)}<span>${words[verdict]}</span>`;
}

function tally({ functions }: ShownCheckReport): string {
  const changed = functions.filter(({ verdict }) => verdict === 'changed').length;
  return functions.length > 1 ? `${changed} of ${functions.length} changed` : '';
}
