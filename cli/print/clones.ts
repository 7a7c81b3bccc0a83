import {
  agreedLine,
  isMergeable,
  passedOverWords,
  ranLine,
  typeWords,
  unitWords,
} from '../../engine/reports/clone-wording';
import type { CloneGroup, CloneMember, ClonesReport, PassedOver } from '../../engine/reports/clones';
import type { Problem } from '../../engine/reports/common';
import { percent, plain, styled } from './text';

const most = { groups: 20, members: 6 };

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const formatProblem = ({ cause, cure }: Problem): string => `${styled('yellow', cause)}\n${plain(cure)}`;

export function formatClones(report: ClonesReport, showAll = false): string {
  if (report.problem) return formatProblem(report.problem);
  const { groups, subject } = report;
  const shown = showAll || report.base !== undefined ? groups : groups.slice(0, most.groups);
  return [
    ...(subject ? [shown.map(formatLead).join('\n')] : shown.map((group) => formatGroup(group, showAll, report))),
    shown.length < groups.length ? `… and ${groups.length - shown.length} more. List them with --all.` : '',
    report.drifts.map(({ edited, note }) => styled('yellow', `${placeOf(edited)}: ${note}`)).join('\n'),
    ...report.warnings.map(formatProblem),
    formatSummary(report),
  ]
    .filter(Boolean)
    .join('\n\n');
}

const placeOf = ({ location }: CloneMember): string => `${location.file}:${location.startLine}`;

const formatMember = (member: CloneMember): string =>
  plain(`${placeOf(member)}-${member.location.endLine}  ${member.name}`) +
  (member.isNew ? styled('yellow', '  (new)') : '');

const formatLead = ({ type, score, members }: CloneGroup): string =>
  `${percent(score).padStart(4)}  ${type.padEnd(9)}  ${members.slice(1).map(formatMember).join(', ')}`;

function formatGroup(
  { id, unit, type, score, members, agreement, parts = [] }: CloneGroup,
  showAll: boolean,
  { detector }: ClonesReport,
): string {
  const tie = agreement
    ? `they agreed in ${agreement.runs} runs`
    : detector
      ? `${detector.name} scores ${score.toFixed(2)}`
      : `${percent(score)} alike`;
  const shown = members.filter((member, index) => showAll || index < most.members || member.isNew);
  return [
    `${styled('bold', `${members.length.toLocaleString('en')} ${unitWords[unit]}, ${typeWords[type]} (${tie})`)}  ${styled('dim', id)}`,
    ...shown.map((member) => `  ${formatMember(member)}`),
    ...(shown.length < members.length ? [`  … and ${members.length - shown.length} more`] : []),
    ...(agreement?.examples.map((example) => styled('dim', `    ${agreedLine(example)}`)) ?? []),
    ...(showAll
      ? parts.map((part) => `    ${styled('dim', part.id)}  ${part.members.slice(0, 2).map(formatMember).join(', ')}`)
      : []),
  ].join('\n');
}

function formatSummary({ groups, subject, base, scanned, passedOver, dismissed, drifts, ran }: ClonesReport): string {
  const since = base === undefined ? '' : ` since ${base}`;
  const noun = base === undefined ? 'clones' : 'new clones';
  const inGroups = groups.length > 0 ? `${counted(groups.length, 'group')} of ${noun}${since}` : `No ${noun}${since}`;
  const found = subject ? `${counted(groups.length, 'clone')} of ${subject.name}` : inGroups;
  const skipped = (Object.keys(passedOverWords) as (keyof PassedOver)[])
    .filter((reason) => passedOver[reason] > 0)
    .map((reason) => counted(passedOver[reason], passedOverWords[reason]));
  const first = groups[0]?.parts?.[0] ?? groups[0];
  const quoted = (member: CloneMember) => {
    const place = placeOf(member) + (first?.unit === 'block' ? `-${member.location.endLine}` : '');
    return /^[\w./:-]+$/.test(place) ? place : `"${place}"`;
  };
  const mergeable = subject ? undefined : groups.find(isMergeable);
  const example = first?.members.slice(0, 2).map(quoted).join(' ');
  return [
    styled('bold', `${found} among ${counted(scanned.functions, 'function')} in ${counted(scanned.files, 'file')}.`),
    ran ? ranLine(ran) : '',
    dismissed > 0 ? `${counted(dismissed, 'dismissed group')} left out.` : '',
    skipped.length > 0 ? styled('dim', `Passed over: ${skipped.join(', ')}.`) : '',
    example ? styled('dim', `To see why: inquest clones explain ${example}`) : '',
    mergeable ? styled('dim', `To merge one: inquest clones merge ${mergeable.id}`) : '',
    drifts[0]
      ? styled(
          'dim',
          `To give the twins the same edit: inquest clones follow ${quoted(drifts[0].edited)}${base ? ` --base ${base}` : ''}`,
        )
      : '',
  ]
    .filter(Boolean)
    .join('\n');
}
