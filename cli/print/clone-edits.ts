import type { CloneEdit } from '../../engine/reports/clone-edits';
import { editHeadline } from '../../engine/reports/clone-wording';
import { formatCheck } from './check';
import { formatProblem } from './clones';
import { indent, plain, styled } from './text';

export function formatCloneEdit(report: CloneEdit): string {
  const { problem, summary, diff, comparison, verdict, notes } = report;
  const colour = problem ? 'red' : verdict === 'preserved' ? 'green' : 'yellow';
  return [
    styled(colour, `${editHeadline(report)}.`),
    problem ? formatProblem(problem) : plain(summary ?? ''),
    plain(diff?.trimEnd() ?? ''),
    ...(diff ? notes.map((note) => styled('yellow', note)) : []),
    comparison && !comparison.problem ? `${styled('bold', 'The verdict')}\n${indent(formatCheck(comparison), 2)}` : '',
  ]
    .filter(Boolean)
    .join('\n\n');
}
