// What one file's verdict and a whole refactoring's have in common.
import { html, nothing } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { Verdict } from '../../engine/reports/check';
import type { ShownCheckReport } from '../../engine/reports/view-messages';
import { host } from '../host';
import { breakable, prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { callout, icon } from '../parts/marks';
import { remediesView } from '../parts/problem';
import { button, iconButton } from '../parts/toolkit';
import { functionView } from './function-view';

const worstFirst: Verdict[] = ['changed', 'inconclusive', 'preserved'];

/** The functions with these verdicts, in this order. */
export function cardsView({ functions, refactoring, whole }: ShownCheckReport, verdicts = worstFirst) {
  const listed = verdicts.flatMap((wanted) =>
    functions.flatMap((each, index) => (each.verdict === wanted ? { each, index } : [])),
  );
  return repeat(
    listed,
    ({ each }) => `${each.name} ${each.location.file} ${each.location.startLine}`,
    ({ each, index }, place) => {
      const open = place === 0 && (!whole || each.verdict !== 'preserved');
      return functionView(each, { index, open, refactoring, whole });
    },
  );
}

export function acceptAllButton({ functions }: ShownCheckReport) {
  const { length } = functions.filter(({ verdict }) => verdict !== 'preserved');
  return length > 1 ? button(`Accept all ${length}`, () => host.act({ name: 'accept-all', index: 0 })) : nothing;
}

export function acceptedView({ accepted, whole }: ShownCheckReport) {
  const rows = accepted.map(({ file, name }, index) => {
    const takeBack = () => host.act({ name: 'unaccept', index });
    const subject = name ? html`<span class="name">${breakable(name)}</span>` : 'A change';
    return html`<li class="dismissed">
      <span class="grow">${subject} <span class="quiet">in ${breakable(file)}</span></span>
      ${whole === 'finished' ? nothing : iconButton(icon('discard'), `Take back what was accepted in ${file}`, takeBack)}
    </li>`;
  });
  return rows.length > 0
    ? section('Accepted', { open: true, aside: 'changed on purpose' }, html`<ul>${rows}</ul>`)
    : nothing;
}

export function savedTestView({ savedTest: test }: ShownCheckReport) {
  if (!test) return nothing;
  if (test.outcome === 'declined') {
    const { function: name, reason } = test;
    return callout(
      'warning',
      html`<strong>No test was added for ${name}.</strong> ${prose(reason)}${remediesView(reason)}`,
    );
  }
  if (test.outcome === 'present') return callout('plain', `${test.file} already has this test.`);
  return callout(
    'plain',
    `A test was added to ${test.file}, for you to save. It passes on the old code and fails on the new.`,
  );
}
