import { auditOutcomes, type CausalEffect, type CloneAuditReport } from '../../engine/reports/clone-audit';
import { auditNotices, figure, measureMeanings, rankingNote } from '../../engine/reports/clone-wording';
import { formatProblems } from './clone-labels';
import { plain, styled } from './text';

const effectCell = ({ effect, mutants }: CausalEffect): string =>
  mutants > 0 ? `${figure(effect)} (${mutants})` : '-';

export function formatAudit(report: CloneAuditReport): string {
  const { detectors, problem, warnings } = report;
  if (problem) return formatProblems(problem, warnings);
  const decisions = table(
    ['Detector', 'Pairs', 'TP', 'FP', 'TN', 'FN', 'F1', 'Balanced accuracy', 'MCC'],
    detectors.map(({ name, rank, pairs, counts, f1, balancedAccuracy, mcc }) => [
      detectors.length > 1 ? `${rank}. ${name}` : name,
      ...[pairs, ...auditOutcomes.map((outcome) => counts[outcome])].map(String),
      ...[f1, balancedAccuracy, mcc].map((value) => figure(value)),
    ]),
  );
  const grounds = table(
    ['Detector', 'Alignment %', 'Confounding, core', 'Confounding, all', 'Consistency'],
    detectors.map(({ name, alignment, confounding: { core, all }, consistency }) => [
      name,
      figure(alignment, 2),
      ...[core, all, consistency].map((value) => figure(value)),
    ]),
  );
  const effects = table(
    ['Average causal effect', 'TP', 'FP', 'TN', 'FN', 'Aggregate'],
    detectors.map(({ name, ace }) => [
      name,
      ...[...auditOutcomes.map((each) => ace[each].both), ace.aggregate].map(effectCell),
    ]),
  );
  const notes = [
    `Alignment. ${measureMeanings.alignment}`,
    `Confounding. ${measureMeanings.confounding}`,
    `Causal effect. ${measureMeanings.ace} The number of mutants is in brackets.`,
    rankingNote(report),
  ].filter(Boolean);
  const parts = [
    decisions,
    grounds,
    effects,
    styled('dim', notes.join('\n')),
    plain(auditNotices(report).join('\n')),
    formatProblems(undefined, warnings),
  ];
  return [styled('bold', `Audit on ${report.source}`), ...parts].filter(Boolean).join('\n\n');
}

function table(header: string[], rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => plain(cell).replace(/\s/g, ' ')));
  const widths = header.map((title, at) => Math.max(title.length, ...cells.map((row) => row[at]?.length ?? 0)));
  const line = (row: string[]) =>
    row.map((cell, at) => cell[at === 0 ? 'padEnd' : 'padStart'](widths[at] ?? 0)).join('  ');
  return [styled('bold', line(header)), ...cells.map(line)].join('\n');
}
