import { evaluateAt } from '../../../experiments/checks/evaluate-at';
import { cureForRefusal, refusalBehind, refusalProblem } from '../../../experiments/checks/refusals';
import { failureLine } from '../../../experiments/checks/test-results';
import { languageOf } from '../../../languages/languages';
import type { TestResult } from '../../../languages/testing';
import { schemaVersion } from '../../../reports/common';
import { type EvaluationReport, evaluationReportSchema } from '../../../reports/trials';
import { withoutSecrets } from '../../../secrets/without-secrets';
import { canonicalPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import { TestProject } from '../evidence/test-project';
import { type EvaluationRequest, splitTestId } from '../explain-request';
import { type TrialOptions, withCase } from './standing-case';

/** An expression's value each time that a failing test gets to a line. Whatever the user can mend comes back as `not-run`. */
export function evaluateExpression(given: EvaluationRequest, options: TrialOptions = {}): Promise<EvaluationReport> {
  const request = splitTestId(given);
  const subject = { request, paths: [request.file, request.at.file], schema: evaluationReportSchema };
  return withoutSecrets(subject, options, (guarded) => evaluate(request, guarded));
}

async function evaluate(request: EvaluationRequest, options: TrialOptions): Promise<EvaluationReport> {
  const { at, expression } = request;
  const report: EvaluationReport = {
    schemaVersion,
    kind: 'evaluation',
    outcome: 'not-run',
    expression,
    times: 0,
    values: [],
    notes: [],
  };
  try {
    const { workspace, language } = TestProject.locate(request);
    const path = canonicalPath(at.file, request.cwd);
    const text = workspace.read(path);
    if (text === undefined) throw workspace.whyUnread(path);
    if (languageOf(path) !== language || !workspace.owns(path)) {
      const cause = `${at.file} is not among the project's own files in ${language.name}.`;
      throw new ProblemError('no-file', cause, 'Give a line of the code that the test runs, or of the test.');
    }
    return await withCase(request, workspace, options, async ({ project, evidence, rig, sandbox }) => {
      const test = likeliestToReach(evidence, path, at.line);
      options.onProgress?.('Evaluating the expression');
      const answer = await evaluateAt(rig, { syntax: project.syntax, path, text, line: at.line, expression, test });
      if (answer.status !== 'ran') {
        const cure = 'Give one expression, and a line on which a statement stands.';
        return { ...report, problem: { code: 'bad-expression', cause: answer.detail, cure } };
      }
      const { times, values, line, result, refused } = answer;
      const action = refusalBehind(result, refused);
      if (action && times === 0) return { ...report, sandbox, problem: refusalProblem(action) };
      const isAltered = result.status !== test.status;
      return {
        ...report,
        outcome: times > 0 ? 'evaluated' : 'not-reached',
        location: workspace.locate(path, line),
        test: { id: test.id, status: test.status },
        times,
        values,
        sandbox,
        notes: [
          ...evidence.notes,
          ...(action ? [`The test was not allowed to ${action}, and ended there. ${cureForRefusal(action)}`] : []),
          ...(times === 0 && result.failure ? [`It ends with ${failureLine(result, workspace)}`] : []),
          ...(isAltered
            ? [`With the expression in it, the test ${result.status}. Evaluating it may change something.`]
            : []),
        ],
      };
    });
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof ProblemError) return { ...report, problem: error.problem };
    throw error;
  }
}

/** Of the failing tests, or else of all that were asked about, the first that ran the line or at least its file. */
function likeliestToReach({ failing, asked }: GatheredEvidence, path: string, line: number): TestResult {
  const tests: TestResult[] = failing.length > 0 ? failing : asked.filter(({ status }) => status !== 'skipped');
  const inFile = ({ reached = [] }: TestResult) => reached.filter(({ file }) => file === path);
  const test =
    tests.find((each) => inFile(each).some((piece) => piece.line === line || piece.lines.includes(line))) ??
    tests.find((each) => inFile(each).length > 0) ??
    tests[0];
  if (!test) throw new ProblemError('no-tests', 'No test ran.', 'Name one that is not skipped.');
  return test;
}
