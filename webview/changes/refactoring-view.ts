import { html, nothing } from 'lit-html';
import type { CheckedFile } from '../../engine/reports/check';
import type { ShownCheckReport } from '../../engine/reports/view-messages';
import { filesInDoubt, leftToDecide } from '../../engine/reports/witness-wording';
import { host } from '../host';
import { breakable, prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { notesView } from '../parts/facts';
import { link } from '../parts/links';
import { icon } from '../parts/marks';
import { problemView } from '../parts/problem';
import { plural } from '../parts/text';
import { button } from '../parts/toolkit';
import type { ReportView } from '../report-view';
import { acceptAllButton, acceptedView, cardsView, savedTestView } from './decisions-view';

/** All that has changed since the checkpoint: what is still to decide, what was meant, and what stayed the same. */
export function refactoringView(report: ShownCheckReport): ReportView {
  const { functions, files, whole } = report;
  const [open, doubts] = [leftToDecide(report), filesInDoubt(report)];
  const preserved = functions.filter(({ verdict }) => verdict === 'preserved').length;
  const unjudged = files.filter((each) => /^(new|test-file)$/.test(each.state) && !doubts.includes(each));
  const finish = button(open > 0 ? 'Finish anyway' : 'Finish', () => host.act({ name: 'finish', index: 0 }), {
    primary: open === 0,
  });
  const resume = link('Resume the refactoring', () => host.act({ name: 'resume', index: 0 }));
  const lead =
    whole === 'finished'
      ? html`<p>Changes no longer warn. ${resume}</p>`
      : html`<p>Compared with the checkpoint. ${open > 0 ? 'Mend what you did not mean, and accept what you did.' : nothing}</p>
          <div class="actions">${acceptAllButton(report)} ${finish}</div>`;
  const left =
    open > 0 ? `${open} ${whole === 'finished' ? 'left undecided' : 'still to decide'}` : 'nothing left to decide';
  const headline = whole === 'finished' ? `Finished; ${left}` : left.replace(/^n/, 'N');
  const undecided = [cardsView(report, ['changed', 'inconclusive']), doubts.map(fileView)];
  const ofPreserved = { open: true, aside: plural(preserved, 'function') };
  const ofUnjudged = { open: true, aside: plural(unjudged.length, 'file') };
  return {
    verdict: html`${open > 0 ? icon('warning', 'warning') : icon('pass', 'good')}<span>${headline}</span>`,
    body: html`<div class="lead">
        ${lead} ${files.length + report.accepted.length === 0 ? html`<p>No code has changed.</p>` : nothing} ${savedTestView(report)}
      </div>
      ${open > 0 ? section('To decide', { open: true, aside: open }, undecided) : nothing} ${acceptedView(report)}
      ${preserved > 0 ? section('Likely preserved', ofPreserved, cardsView(report, ['preserved'])) : nothing}
      ${unjudged.length > 0 ? section('Not compared', ofUnjudged, unjudged.map(fileView)) : nothing}
      ${notesView(report.notices)}`,
  };
}

const fileView = ({ file, problem, reason }: CheckedFile) =>
  html`<p><span class="name">${breakable(file)}</span> ${problem ? nothing : html`<span class="quiet">${prose(reason ?? '')}</span>`}</p>
    ${problem ? problemView(problem, 'warning') : nothing}`;
