import { mean, sum } from '../common/statistics';
import { printTable } from '../common/table';
import type { Measurement } from './run-case';

const bands = [0, 0.4, 0.6, 0.8, 0.95, 1.01];

/** Whether "confirmed" and the confidence mean what they say. */
export function printTrust(measured: Measurement[]): void {
  const right = sum(measured.map(({ confirmedSuspects }) => confirmedSuspects.right));
  const all = right + sum(measured.map(({ confirmedSuspects }) => confirmedSuspects.wrong));
  const unconfirmed = measured.filter(({ report }) => report.suspects.some(({ fix, confirmed }) => fix && !confirmed));
  console.log(`Of ${all} confirmed suspects, ${right} are the faulty code.`);
  console.log(`In ${unconfirmed.length} cases, an edit made the test pass and confirmed nothing.\n`);

  const rows = bands.slice(1).flatMap((upper, index) => {
    const lower = bands[index] ?? 0;
    const cases = measured.filter(({ report }) => report.confidence >= lower && report.confidence < upper);
    const said = mean(cases.map(({ report }) => report.confidence));
    const seen = mean(cases.map(({ rank }) => Number(rank === 1)));
    return cases.length > 0 ? { band: `${lower} to ${Math.min(1, upper)}`, count: cases.length, said, seen } : [];
  });
  printTable(
    ['Confidence', 'Cases', 'Mean confidence', 'First is right'],
    rows.map(({ band, count, said, seen }) => [band, String(count), said.toFixed(2), seen.toFixed(2)]),
  );
  const error = sum(rows.map(({ count, said, seen }) => count * Math.abs(said - seen))) / measured.length;
  console.log(`The expected calibration error is ${error.toFixed(2)}.`);
}
