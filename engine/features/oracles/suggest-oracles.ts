import type { OraclesReport } from '../../reports/oracles';
import { ProblemError } from '../../workspace/problem-error';
import { buildReport } from './build-report';
import type { OraclesOptions, OraclesRequest } from './oracles-request';
import { suggestFiles } from './suggest-files';

/** Suggests what to assert, from doc comments. Whatever the user can mend comes back as a `not-run` report. */
export async function suggestOracles(request: OraclesRequest, options: OraclesOptions = {}): Promise<OraclesReport> {
  const how = { model: options.model?.name };
  try {
    return buildReport(await suggestFiles(request, options), how);
  } catch (error) {
    if (error instanceof ProblemError) return { ...buildReport([], how), outcome: 'not-run', problem: error.problem };
    throw error;
  }
}
