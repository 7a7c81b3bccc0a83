import type { RunnerPool } from '../../engine/experiments/runner-pool';
import { dismissedIn, dismissOracle, restoreOracles, subjectOf } from '../../engine/features/oracles/dismissals';
import { candidatesForCalls } from '../../engine/features/oracles/insert/call-assertions';
import { assertionsForCalls } from '../../engine/features/oracles/insert/try-call-assertions';
import { observableSpans } from '../../engine/features/oracles/observe/observable';
import { observeOracles } from '../../engine/features/oracles/observe-oracles';
import { offerOracleTest } from '../../engine/features/oracles/offer-oracle-test';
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
        observable: problem ? [] : await observableSpans({ ...request, paths: [request.file] }),
        calls: problem ? [] : await candidatesForCalls(request),
      };
    },
    async assertions(request, context) {
      const report = await suggestOracles({ ...request, paths: [request.file] }, optionsOf(context));
      return { ...report, dismissed: report.problem ? [] : dismissedIn(subjectOf(request)) };
    },
    observedAssertions: (request, context) =>
      observeOracles({ ...request, paths: [request.file] }, { ...context, pool }),
    callAssertions: (request, context) => assertionsForCalls(request, context),
    assertionTest: (request, context) =>
      offerOracleTest({ ...request, paths: [request.file] }, request.key, optionsOf(context)),
    async dismissal(request) {
      await (request.dismiss ? dismissOracle(request) : restoreOracles(request));
      return null;
    },
  };
}
