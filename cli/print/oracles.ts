import type { FunctionOracles, OracleReport, OraclesReport } from '../../engine/reports/oracles';
import { indent, plain, styled } from './text';

export function formatOracles(report: OraclesReport): string {
  if (report.problem) return `${styled('red', 'Not run.')} ${plain(`${report.problem.cause}\n${report.problem.cure}`)}`;
  const notices = report.notices.map((notice) => styled('dim', notice));
  return [...report.functions.map(formatFunction), ...notices, summaryOf(report)].join('\n\n');
}

function formatFunction({ name, location, oracles }: FunctionOracles): string {
  const title = `${styled('bold', name)}  ${plain(`${location.file}:${location.startLine}`)}`;
  return `${title}\n${indent(oracles.map(formatOracle).join('\n'), 2)}`;
}

function formatOracle({ kind, expression, exception, sentence, inheritedFrom }: OracleReport): string {
  const lead = { pre: 'requires', post: 'ensures', throws: `throws ${exception} if` }[kind];
  const source = `"${sentence}"${inheritedFrom ? ` (from ${inheritedFrom})` : ''}`;
  return `${plain(`${lead} ${expression}`)}\n${indent(styled('dim', source), 4)}`;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function summaryOf({ functions, read, model }: OraclesReport): string {
  const count = functions.flatMap(({ oracles }) => oracles).length;
  const source = `${counted(read.functions, 'documented function')} in ${counted(read.files, 'file')}`;
  return plain(`${counted(count, 'assertion')} suggested by ${model ?? 'the built-in scorer'}, from ${source}.`);
}
