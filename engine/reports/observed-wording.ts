import type { CaughtFault, FunctionOracles, OracleReport, OraclesReport } from './oracles';
import { plural } from './view-wording';

export const observedIn = ({ functions }: Pick<OraclesReport, 'functions'>): OracleReport[] =>
  functions.flatMap(({ oracles }) => oracles).filter(({ origin }) => origin === 'observed');

const faultInWords = ({ description, location, missedByTests }: CaughtFault): string =>
  `${description} on line ${location.startLine}${missedByTests ? ', which your tests miss' : ''}`;

/** The project's tests catch each of its faults that they were run with. */
export const isCovered = ({ catches = [] }: OracleReport): boolean =>
  catches.some(({ missedByTests }) => missedByTests === false) && !catches.some(({ missedByTests }) => missedByTests);

/** What an assertion catches, in one sentence. */
export function catchesInWords(oracle: OracleReport): string {
  const [first, ...others] = oracle.catches ?? [];
  const more = others.length > 0 ? `, and ${plural(others.length, 'other fault')}` : '';
  return first
    ? `Catches ${faultInWords(first)}${more}.${isCovered(oracle) ? ' Your tests already cover it.' : ''}`
    : '';
}

export function tallyInWords({ tried, caught, tests }: NonNullable<FunctionOracles['faults']>): string {
  const callers =
    tests === undefined
      ? ''
      : ` ${tests === 0 ? 'No test was seen to call it' : `${plural(tests, 'test')} of yours call${tests === 1 ? 's' : ''} it`}.`;
  return `Together they catch ${caught} of the ${plural(tried, 'fault')} that were put into it.${callers}`;
}

/** What stands behind it. */
export function basisInWords({ input, calls = 0, source }: OracleReport): string {
  if (input === undefined) return `held in ${plural(calls, 'call')}`;
  return source === 'recorded'
    ? 'a call from your tests'
    : source === 'invented'
      ? 'on invented objects'
      : 'a constructed call';
}
