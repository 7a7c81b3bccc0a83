import { html, nothing, type TemplateResult } from 'lit-html';
import { comparisonsOf, type ShownClones } from '../../engine/reports/clone-views';
import {
  agreedLine,
  isMergeable,
  passedOverWords,
  ranLine,
  typeWords,
  unitWords,
} from '../../engine/reports/clone-wording';
import type { CloneMember, PassedOver } from '../../engine/reports/clones';
import { host } from '../host';
import { breakable, codeBlock } from '../parts/code';
import { disclosure, section } from '../parts/disclosure';
import { factsView } from '../parts/facts';
import { link, locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { notRunView, problemView } from '../parts/problem';
import { percent, plural } from '../parts/text';
import { button, iconButton } from '../parts/toolkit';
import type { ReportView } from '../report-view';

type Group = ShownClones['groups'][number];
type Row = (member: CloneMember, against?: CloneMember, detail?: string) => TemplateResult;

export function groupsView(report: ShownClones): ReportView {
  const { problem, subject, groups, groupCount, drifts, dismissed, denied = 0 } = report;
  if (problem) return notRunView(problem);
  const comparisons = comparisonsOf(report);
  const row: Row = (member, against, detail) => {
    const index = comparisons.findIndex(({ a, b }) => a === against && b === member);
    const compare = () => host.act({ name: 'compare', index });
    const label = `Compare ${member.name} with ${against?.name}`;
    return html`<li class="member">
      <span class="grow"><span class="name">${breakable(member.name)}</span> ${locationLink(member.location)}
        ${detail ? html`<br><span class="quiet">${detail}</span>` : nothing}</span>
      ${against ? iconButton(icon('split-horizontal'), label, compare) : nothing}
    </li>`;
  };
  const edited = drifts.map(
    ({ edited, twins, note }) => html`<p class="with-icon">${icon('info')}<span>${note}</span></p>
      <ul>${row(edited)}${twins.map((twin) => row(twin, edited))}</ul>`,
  );
  // Another detector's score is its belief, and no share of code.
  const likeness = (score: number) => (report.detector ? `score ${score.toFixed(2)}` : `${percent(score)} alike`);
  const tie = ({ unit, type, score, agreement }: Group) =>
    agreement
      ? `${typeWords[type]}: they agreed in ${agreement.runs} runs`
      : `${unit === 'function' ? '' : `${unitWords[unit]}, `}${typeWords[type]}, ${likeness(score)}`;
  const list = subject
    ? leadsView(groups, row, tie)
    : groups.map((group, index) => groupView(group, index, row, tie(group)));
  const unlisted = groupCount - groups.length;
  const more = html`<p class="quiet">And ${unlisted} more, which would save less. Merge or dismiss some of these to see them.</p>`;
  const restore = link('Restore', () => host.act({ name: 'restore', index: 0 }), 'Restore dismissed clones');
  const leftOut = [
    dismissed && plural(dismissed, 'dismissed group'),
    denied && `${plural(denied, 'pair')} labelled as not clones`,
  ]
    .filter(Boolean)
    .join(' and ');
  const found = subject ? plural(groupCount, 'clone') : `${plural(groupCount, 'group')} of clones`;
  const aside = originTag(report.detector?.origin ?? 'predicted');
  return {
    title: subject && `Clones of ${subject.name}`,
    verdict: groupCount > 0 ? html`${icon('copy')}<span>${found}</span>` : html`${icon('check')}<span>No clones</span>`,
    body: html`<div class="lead">
        ${report.warnings.map((warning) => problemView(warning, 'warning'))}
        ${report.ran ? html`<p class="quiet">${ranLine(report.ran)}</p>` : nothing}
        ${leftOut ? html`<p>Left out: ${leftOut}. ${restore}</p>` : nothing}
      </div>
      ${drifts.length > 0 ? section('Edited alone', { open: true }, edited) : nothing}
      ${groupCount > 0 ? section('Clones', { open: true, aside }, [list, unlisted > 0 ? more : nothing]) : nothing}
      ${section('This scan', { open: groupCount === 0 }, scanFacts(report))}`,
  };
}

const mergeButton = (index: number, name: string) =>
  button('Merge…', () => host.act({ name: 'merge', index }), { description: `Merge the clones of ${name}` });

const dismissButton = (index: number, name: string) =>
  button('Dismiss', () => host.act({ name: 'dismiss', index }), { description: `Dismiss the clones of ${name}` });

function groupView(
  { id, unit, type, size, parts, agreement, members: [first, ...others] }: Group,
  index: number,
  row: Row,
  tie: string,
) {
  if (!first) return nothing;
  const summary = html`<h3><span class="name">${breakable(first.name)}</span></h3><span class="standing quiet">×${size}</span>`;
  const partView = ({ members }: NonNullable<Group['parts']>[number]) =>
    html`<ul>${members.map((member, at) => row(member, at > 0 ? members[0] : undefined))}</ul>`;
  const unlisted = size - others.length - 1;
  const merge = isMergeable({ unit, type }) ? mergeButton(index, first.name) : nothing;
  return disclosure(
    { key: `clones ${id}`, summary, open: index < 3, kind: 'hypothesis' },
    html`<p class="quiet">${tie}</p>
      <ul>${row(first)}${others.map((member) => row(member, parts ? undefined : first))}</ul>
      ${agreement ? html`${originTag('observed')}${codeBlock(agreement.examples.map(agreedLine).join('\n'))}` : nothing}
      ${parts ? disclosure({ key: `parts ${id}`, summary: plural(parts.length, 'repeated part') }, parts.map(partView)) : nothing}
      ${unlisted > 0 ? html`<p class="quiet">And ${unlisted} more.</p>` : nothing}
      <div class="actions">${merge}${dismissButton(index, first.name)}</div>`,
  );
}

function leadsView(groups: Group[], row: Row, tie: (group: Group) => string): TemplateResult {
  const rows = groups.map((group) => group.members.slice(1).map((each) => row(each, group.members[0], tie(group))));
  return html`<ul>${rows}</ul><div class="actions">${dismissButton(0, groups[0]?.members[0]?.name ?? '')}</div>`;
}

function scanFacts({ scanned, passedOver, detector }: ShownClones) {
  const skipped = (Object.keys(passedOverWords) as (keyof PassedOver)[])
    .filter((reason) => passedOver[reason] > 0)
    .map((reason) => plural(passedOver[reason], passedOverWords[reason]));
  const facts = factsView({
    Read: `${plural(scanned.functions, 'function')} in ${plural(scanned.files, 'file')}`,
    'Passed over': skipped.join(', '),
    Detector: detector?.name ?? 'built-in',
  });
  return html`${facts}<p>${link('Choose a detector', () => host.run('inquest.chooseCloneDetector'))}</p>`;
}
