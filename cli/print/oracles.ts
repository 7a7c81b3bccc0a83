import type { FunctionOracles, OracleReport, OraclesReport } from '../../engine/reports/oracles';
import { indent, plain, styled } from './text';

export function formatOracles(report: OraclesReport): string {
  const { problem } = report;
  if (problem) return `${styled('red', 'Not run.')} ${plain(`${problem.cause}\n${problem.cure}`)}`;
  const isGiven = report.functions[0]?.oracles[0]?.origin === 'given';
  if (isGiven) return report.functions.map(formatFunction).join('');
  const notices = report.notices.map((notice) => styled('dim', notice));
  const summary = [summaryOf(report), ...(report.verified ? [tallyOf(report)] : [])].join('\n');
  return [...report.functions.map(formatFunction), ...notices, summary].join('\n\n');
}

function formatFunction({ name, location, oracles }: FunctionOracles): string {
  const title = `${styled('bold', name)}  ${plain(`${location.file}:${location.startLine}`)}`;
  return `${title}\n${indent(oracles.map(formatOracle).join('\n'), 2)}`;
}

function formatOracle(oracle: OracleReport): string {
  const { kind, expression, exception, sentence, inheritedFrom } = oracle;
  const lead = { pre: 'requires', post: 'ensures', throws: `throws ${exception} if` }[kind];
  const source = `"${sentence}"${inheritedFrom ? ` (from ${inheritedFrom})` : ''}`;
  const details = [
    ...(oracle.origin === 'given' ? [] : [styled('dim', source)]),
    ...statusLines(oracle),
    ...testLines(oracle),
  ];
  return `${plain(`${lead} ${expression}`)}\n${indent(details.join('\n'), 4)}`;
}

function statusLines({ status, calls = 0, reason, input, observed, key, origin }: OracleReport): string[] {
  if (origin === 'given' && status === 'violated')
    return [`${styled('red', 'violated')}: ${plain(`${input} ${observed}`)}`];
  if (origin === 'given') return [`${styled('green', status)} in ${counted(calls, 'call')}`];
  if (status === 'holds') return [`${styled('green', 'holds')} in ${counted(calls, 'call')} that met its condition`];
  if (status === 'unchecked') return reason ? [`${styled('yellow', 'unchecked')}: ${plain(reason)}`] : [];
  return [
    `${styled('red', 'violated')}: the code contradicts its documentation`,
    indent(plain(`${input}\n${observed}`), 2),
    indent(styled('dim', `If the assertion misreads the sentence: --dismiss ${key}`), 2),
  ];
}

function testLines({ test }: OracleReport): string[] {
  if (!test) return [];
  if (test.outcome === 'declined') return [plain(`No test. ${test.reason}`)];
  return [plain(`A ${test.framework} test for ${test.edit.location.file}. ${test.note}`), indent(plain(test.code), 2)];
}

function tallyOf({ functions }: OraclesReport): string {
  const statuses = functions.flatMap(({ oracles }) => oracles.map(({ status }) => status));
  const count = (wanted: OracleReport['status']) => statuses.filter((status) => status === wanted).length;
  return `Checked by running: ${count('holds')} held, ${count('violated')} violated, ${count('unchecked')} unchecked.`;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function summaryOf({ functions, read, model }: OraclesReport): string {
  const count = functions.flatMap(({ oracles }) => oracles).length;
  const source = `${counted(read.functions, 'documented function')} in ${counted(read.files, 'file')}`;
  return plain(`${counted(count, 'assertion')} suggested by ${model ?? 'the built-in scorer'}, from ${source}.`);
}
