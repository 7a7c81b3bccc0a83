import type { FunctionOracles, OracleReport, OraclesReport } from '../../engine/reports/oracles';
import { formatObserved, observedParts, observedSummary } from './observed';
import { indent, plain, styled } from './text';

export function formatOracles(report: OraclesReport): string {
  const { problem } = report;
  if (problem) return `${styled('red', 'Not run.')} ${plain(`${problem.cause}\n${problem.cure}`)}`;
  const isGiven = report.functions[0]?.oracles[0]?.origin === 'given';
  if (isGiven) return report.functions.map(formatFunction).join('');
  const notices = report.notices.map((notice) => styled('dim', notice));
  const documented = [summaryOf(report), ...(report.verified ? [tallyOf(report)] : [])];
  const isWorthSaying = !report.unobserved || documentedIn(report.functions).length > 0;
  const summary = [...(isWorthSaying ? documented : []), ...observedSummary(report)].join('\n');
  return [
    ...report.functions.map(formatFunction),
    ...observedParts(report),
    ...formatUnread(report),
    ...notices,
    summary,
  ].join('\n\n');
}

/** A whole file has too many sentences that promise nothing, so those are listed for one function only. */
function formatUnread({ unread = [], read }: OraclesReport): string[] {
  const lines = unread
    .filter(({ dropped }) => dropped || read.functions === 1)
    .map(({ sentence, location, dropped }) => {
      const why = dropped ? `\n  Dropped as a misreading: ${dropped.expression}. ${dropped.reason}` : '';
      return plain(`${location.file}:${location.startLine} "${sentence}"${why}`);
    });
  return lines.length > 0 ? [`No assertion from:\n${indent(lines.join('\n'), 2)}`] : [];
}

function formatFunction({ name, location, oracles }: FunctionOracles): string {
  const title = `${styled('bold', name)}  ${plain(`${location.file}:${location.startLine}`)}`;
  return `${title}\n${indent(oracles.map(formatOracle).join('\n'), 2)}`;
}

function formatOracle(oracle: OracleReport): string {
  if (oracle.origin === 'observed') return formatObserved(oracle);
  const { kind, expression, exception, sentence, inheritedFrom } = oracle;
  const general = { pre: 'requires', post: 'ensures', throws: `throws ${exception} if` }[kind];
  const lead = oracle.isExample ? `example${exception ? ` throws ${exception}:` : ''}` : general;
  const source = `"${sentence}"${inheritedFrom ? ` (from ${inheritedFrom})` : ''}`;
  const details = [
    ...(oracle.origin === 'given' ? [] : [styled('dim', source)]),
    ...statusLines(oracle),
    ...testLines(oracle),
  ];
  return `${plain(`${lead} ${expression}`)}\n${indent(details.join('\n'), 4)}`;
}

function statusLines({ status, calls = 0, reason, input, observed, key, origin, isExample }: OracleReport): string[] {
  if (isExample && status === 'holds') return [styled('green', status)];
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
  const statuses = documentedIn(functions).map(({ status }) => status);
  const count = (wanted: OracleReport['status']) => statuses.filter((status) => status === wanted).length;
  return `Checked by running: ${count('holds')} held, ${count('violated')} violated, ${count('unchecked')} unchecked.`;
}

const documentedIn = (functions: FunctionOracles[]) =>
  functions.flatMap(({ oracles }) => oracles).filter(({ origin }) => origin !== 'observed');

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function summaryOf({ functions, read, model }: OraclesReport): string {
  const count = documentedIn(functions).length;
  const source = `${counted(read.functions, 'documented function')} in ${counted(read.files, 'file')}`;
  return plain(`${counted(count, 'assertion')} suggested by ${model ?? 'the built-in scorer'}, from ${source}.`);
}
