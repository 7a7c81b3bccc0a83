import { html, nothing } from 'lit-html';
import type { ExplainReport } from '../../engine/reports/explain';
import { whatBrokeIt } from '../../engine/reports/explain-wording';
import { breakable } from '../parts/code';
import { section } from '../parts/disclosure';
import { factsView } from '../parts/facts';
import { locationLink } from '../parts/links';
import { originTag } from '../parts/marks';

const hunksShown = 8;

/** The change that broke the test, and where the run with it first differs from the run without. */
export function historyView(report: ExplainReport) {
  if (!report.history) return nothing;
  const { hunks, parting } = report.history;
  const links = hunks.slice(0, hunksShown).map((hunk) => html` ${locationLink(hunk)}`);
  return section(
    'History',
    { open: true, aside: originTag('observed') },
    html`<p><strong>${whatBrokeIt(report)}</strong></p>
      <p>The test passes without the change at${links}</p>
      ${
        parting
          ? html`<h4>Where the runs first differ</h4>
              <p><span class="name">${breakable(parting.function)}</span> ${locationLink(parting.location)}</p>
              ${factsView({ Now: parting.now, Before: parting.before })}`
          : nothing
      }`,
  );
}
