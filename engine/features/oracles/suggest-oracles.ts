import { onAllCores } from '../../process/on-all-cores';
import { type OraclesReport, oraclesReportSchema } from '../../reports/oracles';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import { buildReport } from './build-report';
import { Checker } from './checker';
import { withoutDismissed } from './dismissals';
import { onlyGiven, withGiven } from './given-assertion';
import { draftOracleTest } from './insert/draft-oracle-test';
import { withObserved } from './observe/with-observed';
import type { OraclesOptions, OraclesRequest, SuggestOptions } from './oracles-request';
import { suggestFiles } from './suggest-files';
import type { SuggestedFile } from './suggestion';

/** Suggests what to assert, from doc comments. Whatever the user can mend comes back as a `not-run` report. */
export function suggestOracles(request: OraclesRequest, options: SuggestOptions = {}): Promise<OraclesReport> {
  const subject = { request, paths: request.paths, schema: oraclesReportSchema };
  return withoutSecrets(subject, options, async (guarded, secrets) => {
    const documented = await suggest(request, guarded);
    const wantsMore = request.observe && request.assertion === undefined && documented.outcome !== 'not-run';
    return wantsMore ? withObserved(documented, request, guarded, secrets) : documented;
  });
}

async function suggest(request: OraclesRequest, options: OraclesOptions): Promise<OraclesReport> {
  const how = { model: options.model?.name, verified: request.verify || request.withTests };
  try {
    const files = await suggestFiles(request, options);
    if (request.assertion !== undefined)
      return onlyGiven(await verifiedReport([withGiven(files, request.line, request.assertion)], request, options));
    return how.verified ? await verifiedReport(files, request, options) : buildReport(files.map(withoutDismissed), how);
  } catch (error) {
    if (error instanceof ProblemError) return { ...buildReport([], how), outcome: 'not-run', problem: error.problem };
    throw error;
  }
}

async function verifiedReport(files: SuggestedFile[], request: OraclesRequest, options: OraclesOptions) {
  const checker = new Checker({ ...options, seed: request.seed });
  const verify = async (file: SuggestedFile) => {
    // A dismissed precondition still says which inputs the function is meant for.
    const kept = new Set(withoutDismissed(file).functions.map(({ target }) => target));
    const wanted = { ...file, functions: file.functions.filter(({ target }) => kept.has(target)) };
    const checked = withoutDismissed(await checker.verify(wanted));
    for (const { report } of request.withTests ? checked.functions.flatMap((each) => each.suggestions) : []) {
      const isAsked = request.assertion === undefined || report.origin === 'given';
      if (report.status !== 'unchecked' && report.kind !== 'pre' && !report.isExample && isAsked)
        report.test = await draftOracleTest(file, report.key, { ...options, checker });
    }
    return checked;
  };
  const verified = await onAllCores(files, verify).finally(() => checker.close());
  const report = buildReport(verified, { model: options.model?.name, verified: true });
  const tried = verified.filter(({ functions }) => functions.length > 0);
  const problemOf = ({ path }: SuggestedFile) => checker.problems.get(path);
  // One file that fails to load is a note. A whole language that cannot run must not read as a pass.
  const stuck = tried.find((file) => tried.every((other) => other.language !== file.language || problemOf(other)));
  if (stuck && report.outcome !== 'contradicted') {
    return { ...report, outcome: 'not-run', problem: problemOf(stuck)?.problem } satisfies OraclesReport;
  }
  const messages = tried.flatMap((file) => problemOf(file)?.message ?? []);
  return { ...report, notices: [...new Set([...report.notices, ...messages])] };
}
