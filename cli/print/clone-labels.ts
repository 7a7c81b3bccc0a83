import type { CloneLabelsReport, LabelChange } from '../../engine/reports/clone-labels';
import type { Problem } from '../../engine/reports/common';
import { indent, plain, styled } from './text';

type Pair = CloneLabelsReport['pairs'][number];

const verdicts: Record<Pair['verdict'], string> = {
  clone: 'clones',
  'not-clone': 'not clones',
  tied: 'tied, so one more person must vote',
  none: 'no verdict',
};

export function formatProblems(problem: Problem | undefined, warnings: Problem[] = []): string {
  const lines = warnings.map(({ cause, cure }) => `${styled('yellow', 'Warning.')} ${plain(`${cause} ${cure}`)}`);
  return [
    ...lines,
    ...(problem ? [`${styled('red', 'Not run.')} ${plain(`${problem.cause}\n${problem.cure}`)}`] : []),
  ].join('\n');
}

export function formatLabelChange({ outcome, summary, file, problem, warnings }: LabelChange): string {
  const result = problem
    ? ''
    : plain(`${summary}\n${outcome === 'saved' ? `Saved in ${file}.` : 'Nothing has changed.'}`);
  return [formatProblems(problem, warnings), result].filter(Boolean).join('\n');
}

export function formatLabels({ problem, pairs, dismissed }: CloneLabelsReport): string {
  if (problem) return formatProblems(problem);
  const groups = dismissed.map(({ id, author, reason, members }) => {
    const names = members.slice(0, 10).map(({ name, file }) => `${name} in ${file}`);
    if (members.length > names.length) names.push(`and ${members.length - names.length} more`);
    const details = `by ${author}${reason ? `: ${reason}` : ''}\n${indent(names.join('\n'), 2)}`;
    return `${styled('bold', `Dismissed ${id}`)} ${plain(details)}`;
  });
  return (
    [...pairs.map(formatPair), ...groups].join('\n\n') || 'Nothing has been labelled or dismissed in this project.'
  );
}

function formatPair({ a, b, verdict, votes, segments, lapsed }: Pair): string {
  const title = [a, b].map(
    ({ name, file, location }) => `${name} (${file}${location ? `:${location.startLine}` : ', gone'})`,
  );
  const voters = votes.map(({ author, clone }) => `${author} ${clone ? 'yes' : 'no'}`).join(', ');
  const lines = segments.map(({ location, text, value, authors }) => {
    const code = text.replace(/\s+/g, ' ');
    const place = location ? `${location.file}:${location.startLine}  ` : '';
    const mean = `${value > 0 ? '+' : ''}${Number(value.toFixed(2))}`;
    return `${mean.padEnd(6)}${place}${code.length > 60 ? `${code.slice(0, 59)}…` : code}  [${authors.join(', ')}]`;
  });
  if (lapsed > 0) lines.push(`Labels on code that has gone: ${lapsed}.`);
  const body = [`${verdicts[verdict]}${voters && ` (${voters})`}`, ...lines];
  return `${styled('bold', title.join(' and '))}\n${indent(plain(body.join('\n')), 2)}`;
}
