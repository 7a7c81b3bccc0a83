import type { CallAssertions } from '../../engine/reports/oracle-tests';
import type { OracleReport } from '../../engine/reports/oracles';
import { plural } from '../../engine/reports/view-wording';

export const functionLensTitle = (count: number, violated: number): string =>
  `${plural(count, 'suggested assertion')}${violated > 0 ? `, ${violated} violated` : ''}`;

export const callLensTitle = (call: CallAssertions): string =>
  `${plural(call.assertions.length, 'suggested assertion')} on ${call.function}`;

export function contradiction(name: string, { input = name, observed, sentence }: OracleReport): string {
  return `The code contradicts its documentation: ${input} ${observed}, but it says “${sentence}”`;
}
