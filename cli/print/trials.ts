import type { Problem } from '../../engine/reports/common';
import { headlineOf, valueLines, whereEvaluated } from '../../engine/reports/trial-wording';
import type { EvaluationReport, PatchReport } from '../../engine/reports/trials';
import { formatCheck } from './check';
import { indent, plain, styled } from './text';

const notRun = ({ cause, cure }: Problem) => `${styled('red', 'Not run.')} ${plain(`${cause}\n${cure}`)}`;

export function formatPatch(report: PatchReport): string {
  if (report.problem) return notRun(report.problem);
  const { testsFixed, testsStillFailing, testsBroken, failures, comparison } = report;
  const list = (title: string, ids: string[]) => {
    const rows = ids.flatMap((id) => [
      id,
      ...failures.flatMap((each) => (each.id === id ? indent(each.failure, 2) : [])),
    ]);
    return rows.length > 0 ? [`${styled('bold', title)}\n${indent(plain(rows.join('\n')), 2)}`] : [];
  };
  return [
    styled(report.outcome === 'fixes' ? 'green' : 'red', headlineOf(report)),
    ...list('Fixed', testsFixed),
    ...list('Still failing', testsStillFailing),
    ...list('Broken', testsBroken),
    ...report.notes.map((note) => styled('yellow', note)),
    ...(comparison ? [`${styled('bold', 'What it changes')}\n${indent(formatCheck(comparison), 2)}`] : []),
  ].join('\n\n');
}

export function formatEvaluation(report: EvaluationReport): string {
  if (report.problem) return notRun(report.problem);
  const values = valueLines(report).map((line) => indent(plain(line), 2));
  return [plain(whereEvaluated(report)), ...values, ...report.notes.map((note) => styled('yellow', note))].join('\n');
}
