import { observeOracles } from '../../../../../engine/features/oracles/observe-oracles';
import type { OraclesRequest } from '../../../../../engine/features/oracles/oracles-request';
import type { OracleReport } from '../../../../../engine/reports/oracles';
import { pythons } from '../../../../support/project';

export async function observe(cwd: string, file: string, more: Partial<OraclesRequest> = {}) {
  const overrides = { python: { interpreter: pythons.usual } };
  const report = await observeOracles({ cwd, paths: [file], overrides, ...more });
  const of = (name: string): OracleReport[] => report.functions.find((each) => each.name === name)?.oracles ?? [];
  return {
    report,
    of,
    /** All that is asserted of a function, one assertion after another. */
    claims: (name: string) =>
      of(name)
        .map(({ expression }) => expression)
        .join('\n'),
    /** The assertions that catch the fault with this description. */
    catching: (name: string, fault: string) =>
      of(name).filter(({ catches = [] }) => catches.some(({ description }) => description === fault)),
    reasonFor: (name: string) => report.unobserved?.find((each) => each.name === name)?.reason,
    text: report.tests?.[0]?.text ?? '',
  };
}
