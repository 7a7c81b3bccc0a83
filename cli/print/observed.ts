import { basisInWords, catchesInWords, observedIn } from '../../engine/reports/observed-wording';
import type { OracleReport, OraclesReport } from '../../engine/reports/oracles';
import { plural } from '../../engine/reports/view-wording';
import { indent, plain, styled } from './text';

export function formatObserved(oracle: OracleReport): string {
  const { expression, exception, input } = oracle;
  const claim = `${expression}${exception ? ` raises ${exception}` : ''}`.replaceAll(
    '\n',
    `\n${' '.repeat('observed '.length)}`,
  );
  const basis =
    input === undefined || oracle.source !== 'constructed' ? styled('dim', ` (${basisInWords(oracle)})`) : '';
  return `observed ${plain(claim)}${basis}\n${indent(plain(catchesInWords(oracle)), 4)}`;
}

/** The functions that gave nothing, and the test files. */
export function observedParts({ unobserved = [], tests = [] }: OraclesReport): string[] {
  const reasons = unobserved.map(({ name, location, reason }) =>
    plain(`${name}  ${location.file}:${location.startLine}  ${reason}`),
  );
  const files = tests.map(({ file, text, framework, names, createsFile }) => {
    const added = plural(names.length, `new ${framework} test`);
    const title = `${file}${createsFile ? ', a new file,' : ''} with ${added}, which passed three times:`;
    return `${styled('bold', title)}\n${indent(plain(text.trimEnd()), 2)}`;
  });
  return [...(reasons.length > 0 ? [`Nothing was observed of:\n${indent(reasons.join('\n'), 2)}`] : []), ...files];
}

export function observedSummary(report: OraclesReport): string[] {
  if (!report.unobserved) return [];
  const tallies = report.functions.flatMap(({ faults }) => faults ?? []);
  const sumOf = (field: 'tried' | 'caught') => tallies.reduce((sum, each) => sum + each[field], 0);
  const functions = `${tallies.length} of ${plural(tallies.length + report.unobserved.length, 'function')}`;
  const assertions = plural(observedIn(report).length, 'assertion');
  return [
    `${assertions} observed in ${functions}, catching ${sumOf('caught')} of ${plural(sumOf('tried'), 'fault')}.`,
    'An observed assertion says what the code does, not what it should do.',
  ];
}
