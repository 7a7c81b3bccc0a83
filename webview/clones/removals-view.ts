import { html, nothing, type TemplateResult } from 'lit-html';
import { removalsOf, type ShownPair } from '../../engine/reports/clone-views';
import { signed, valueWords } from '../../engine/reports/clone-wording';
import type { Counterfactual, ReportedSegment, Side } from '../../engine/reports/clones';
import { host } from '../host';
import { disclosure } from '../parts/disclosure';
import { icon } from '../parts/marks';
import { bar } from './bar';

const textOf = (report: ShownPair, { side, start, end }: { side: Side; start: number; end: number }): string =>
  report[side]?.source.slice(start, end).replace(/\s+/g, ' ') ?? '';

/** Choosing one strikes it through in the source. */
export function removalsView(report: ShownPair): TemplateResult {
  const chosen = report.chosen ?? (report.off.length === 0 ? 0 : undefined);
  const rows = removalsOf(report).map((removal, index) => {
    const isSmallest = index === 1 && report.smallestFlip !== undefined;
    const isSingle = !isSmallest && (removal?.removed === 'statement' || removal?.removed === 'part');
    const label = isSmallest ? 'Smallest removal' : nameOf(report, removal);
    const row = html`<button class="choice" aria-pressed=${index === chosen} title=${label}
        ?disabled=${removal?.struck.length === 0} @click=${() => host.act({ name: 'strike', index })}>
      ${icon(index === chosen ? 'circle-large-filled' : 'circle-large-outline')}
      <span class="grow ${isSingle ? 'name' : ''}">${label}</span>
      ${removal?.flipped ? html`<strong>flips</strong>` : nothing}
      <span class="score">${removal?.struck.length === 0 ? 'none' : (removal ?? report).score.toFixed(2)}</span>
    </button>`;
    return { isSingle, row };
  });
  const [sets, singles] = [false, true].map((wanted) =>
    rows.filter(({ isSingle }) => isSingle === wanted).map(({ row }) => row),
  );
  const folded = disclosure({ key: 'single removals', summary: 'Single statements and parts' }, singles);
  return html`${sets}
    ${report.smallestFlip ? nothing : html`<p class="quiet">No removal was found that flips the decision.</p>`}
    ${singles?.length ? folded : nothing}`;
}

function nameOf(report: ShownPair, removal: Counterfactual | undefined): string {
  if (!removal) return 'Nothing';
  const { removed, scope, struck } = removal;
  if (removed === 'similarities' || removed === 'differences') return `${scope === 'core' ? 'Core' : 'All'} ${removed}`;
  const code = struck.map((span) => textOf(report, span)).join(' ');
  return `${struck[0]?.side === 'a' ? 'left' : 'right'} ${struck[0]?.location.startLine}: ${code}`;
}

/** Each can be switched off. Its bar is its Shapley value. */
export function segmentsView(report: ShownPair): TemplateResult {
  const largest = Math.max(0.01, ...report.segments.map(({ effect = 0 }) => Math.abs(effect)));
  const effectView = (effect: number) =>
    html`${bar(effect, [-largest, largest])}<span class="score">${signed(effect, 2)}</span>`;
  const row = (segment: ReportedSegment) => {
    const { id, value, effect, labelledBy, location } = segment;
    const [text, isOn] = [textOf(report, segment), !report.off.includes(id)];
    const author = labelledBy === 'person' ? ', labelled by a person' : '';
    const about = `Line ${location.startLine}, ${valueWords[value]}${author}`;
    return html`<button class="choice" role="checkbox" aria-checked=${isOn} title="${about}: ${text}"
        @click=${() => host.act({ name: 'toggle', index: id })}>
      <span class="box">${icon('check')}</span><span class="value">${signed(value)}</span>
      <span class="grow name"><span data-value=${value}>${text}</span></span>
      ${labelledBy === 'person' ? icon('account') : nothing}
      ${effect === undefined ? nothing : effectView(effect)}
    </button>`;
  };
  const sides = (['a', 'b'] as const).map((side) => {
    // A lone bracket goes only with its statement.
    const own = report.segments.filter((each) => each.side === side && /[^\s()[\]{},;:]/.test(textOf(report, each)));
    return html`<h4><span class="name">${report[side]?.name}</span></h4>${own.map(row)}`;
  });
  const unknown = report.segments.every(({ effect }) => effect === undefined);
  return html`${sides}
    ${unknown ? html`<p class="quiet">This detector cannot be asked often enough to give the effects.</p>` : nothing}`;
}
