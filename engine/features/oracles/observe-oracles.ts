import { type OraclesReport, oraclesReportSchema } from '../../reports/oracles';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import { buildReport } from './build-report';
import { withObserved } from './observe/with-observed';
import type { OraclesRequest, SuggestOptions } from './oracles-request';

/** The observed assertions alone, with nothing from the documentation. */
export function observeOracles(request: OraclesRequest, options: SuggestOptions = {}): Promise<OraclesReport> {
  const subject = { request, paths: request.paths, schema: oraclesReportSchema };
  return withoutSecrets(subject, options, async (guarded, secrets): Promise<OraclesReport> => {
    try {
      return await withObserved(buildReport([]), request, guarded, secrets);
    } catch (error) {
      if (error instanceof ProblemError) return { ...buildReport([]), outcome: 'not-run', problem: error.problem };
      throw error;
    }
  });
}
