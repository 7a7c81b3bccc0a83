import type { OraclesOptions } from '../../../../engine/features/oracles/oracles-request';
import { suggestOracles } from '../../../../engine/features/oracles/suggest-oracles';
import type { OracleReport } from '../../../../engine/reports/oracles';
import { type Files, makeProject } from '../../../support/project';

export const inShort = ({ kind, exception, expression }: OracleReport): string =>
  `${kind === 'throws' ? exception : kind}: ${expression}`;

/** The suggestions for the first of the files, in short. */
export async function suggested(files: Files, options?: OraclesOptions): Promise<string[]> {
  const report = await suggestOracles({ cwd: makeProject(files), paths: Object.keys(files).slice(0, 1) }, options);
  if (report.problem) throw new Error(report.problem.cause);
  return report.functions.flatMap(({ oracles }) => oracles.map(inShort));
}
