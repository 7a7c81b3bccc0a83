import { html, nothing } from 'lit-html';
import type { CloneEdit } from '../../engine/reports/clone-edits';
import { editHeadline } from '../../engine/reports/clone-wording';
import { judgedView, verdictIcon } from '../changes/function-view';
import { host } from '../host';
import { breakable, diffBlock, prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { problemView } from '../parts/problem';
import { button } from '../parts/toolkit';
import type { ReportView } from '../report-view';

export function editView(report: CloneEdit): ReportView {
  const { action, problem, summary, diff, notes, members, verdict, comparison } = report;
  const mustPreserve = action === 'merge';
  const apply = button('Apply', () => host.act({ name: 'apply', index: 0 }), {
    primary: verdict === 'preserved',
    description: 'Apply this edit to all its files',
  });
  const openDiff = button('Open diff', () => host.act({ name: 'diff', index: 0 }));
  const files = (diff ?? '').split(/^(?=--- a\/.*\n\+\+\+ b\/)/m).map(
    (own) =>
      html`<p class="quiet">${/^--- a\/(.*)/.exec(own)?.[1]}</p>${own
        .split(/^(?=@@)/m)
        .slice(1)
        .map(diffBlock)}`,
  );
  const places = members.map(
    ({ name, location }) =>
      html`<li class="member">
        <span class="grow"><span class="name">${breakable(name)}</span> ${locationLink(location)}</span>
      </li>`,
  );
  const offer = html`<p>${summary}</p>
    ${notes.map((note) => html`<p class="quiet">${prose(note)}</p>`)}
    <div class="actions">${apply} ${openDiff}</div>`;
  const mark = verdict && !problem ? verdictIcon(verdict, mustPreserve) : icon('circle-slash');
  return {
    verdict: html`${mark}<span>${editHeadline(report)}</span>`,
    body: html`<div class="lead">
        ${problem ? problemView(problem, 'warning') : offer}
      </div>
      ${
        comparison?.functions.length
          ? section(
              'Verdict',
              { open: true, aside: originTag('observed') },
              comparison.functions.map((each) => judgedView(each, mustPreserve)),
            )
          : nothing
      }
      ${diff ? section('Edit', { open: true }, files) : nothing}
      ${members.length > 0 ? section('Copies', { open: !diff }, html`<ul>${places}</ul>`) : nothing}`,
  };
}
