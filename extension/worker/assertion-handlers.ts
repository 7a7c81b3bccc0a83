import type { RunnerPool } from '../../engine/execution/runner-pool';
import { dismissedIn, dismissOracle, restoreOracles, subjectOf } from '../../engine/features/oracles/dismissals';
import { assertionsForCalls } from '../../engine/features/oracles/insert/call-assertions';
import { draftOracleTest } from '../../engine/features/oracles/insert/draft-oracle-test';
import { suggestFiles } from '../../engine/features/oracles/suggest-files';
import { suggestOracles } from '../../engine/features/oracles/suggest-oracles';
import type { assertionJobs } from '../assertions/jobs';
import { RememberedReplies } from './remembered-replies';
import type { Handlers, JobContext } from './serve';

export function assertionHandlers(pool: RunnerPool): Pick<Handlers, keyof typeof assertionJobs> {
  const replies = new RememberedReplies();
  const optionsOf = ({ model, ...context }: Omit<JobContext<never>, 'onReport'>) => ({
    ...context,
    pool,
    model: model && replies.around(model),
  });
  return {
    async assertionHints(request) {
      const { functions, problem } = await suggestOracles({ ...request, paths: [request.file], verify: false });
      return {
        functions: functions.map(({ location, oracles }) => ({
          line: location.startLine,
          keys: oracles.map(({ key }) => key),
        })),
        calls: problem ? [] : await assertionsForCalls(request),
      };
    },
    async assertions(request, context) {
      const report = await suggestOracles({ ...request, paths: [request.file] }, optionsOf(context));
      return { ...report, dismissed: report.problem ? [] : dismissedIn(subjectOf(request)) };
    },
    async assertionTest(request, context) {
      const options = optionsOf(context);
      const [file] = await suggestFiles({ ...request, paths: [request.file] }, options);
      if (!file) return { outcome: 'declined', reason: `${request.file} could not be read.` };
      return draftOracleTest(file, request.key, options);
    },
    async dismissal(request) {
      await (request.dismiss ? dismissOracle(request) : restoreOracles(request));
      return null;
    },
  };
}
