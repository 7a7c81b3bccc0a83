import type { Syntax } from '../../languages/language';
import type { TestResult } from '../../languages/testing';
import type { Evaluation } from '../../reports/trials';
import { hasFailed, idToRerun, secondsFor } from './test-results';
import type { TestRig } from './test-rig';

export interface Question {
  syntax: Syntax;
  /** The file, and its text as the test would otherwise load it. */
  path: string;
  text: string;
  line: number;
  expression: string;
  test: TestResult;
}

type Answer =
  /** `line` is that of the statement before which it was evaluated. With no `values`, the test never got there. */
  | { status: 'ran'; line: number; times: number; values: Evaluation[]; result: TestResult; refused: string[] }
  | { status: 'invalid' | 'not-tried'; detail: string };

/** Runs a test, contained, with a statement before a line that reports an expression's value each time. */
export async function evaluateAt(
  rig: TestRig,
  { syntax, path, text, line, expression, test }: Question,
): Promise<Answer> {
  const reporting = syntax.reportingAt(text, line, expression.trim());
  if ('refusal' in reporting) {
    const isPlace = reporting.refusal === 'no-statement';
    return { status: 'invalid', detail: isPlace ? `Line ${line} holds no statement.` : 'That is not one expression.' };
  }
  const overlay = new Map([[path, reporting.text]]);
  const answerFrom = (results: TestResult[], refused: string[] = []): Answer | undefined => {
    const result = results.find(({ id }) => id === test.id) ?? results.find(hasFailed) ?? results[0];
    // A subtest has values of its own, but a runner may report on the test around it first.
    const values = result?.evaluations ?? (test.id === test.testId ? inTurn(results) : []);
    return result && { status: 'ran', line: reporting.line, times: values.at(-1)?.time ?? 0, values, result, refused };
  };

  const control = hasFailed(test) ? await rig.control(test) : undefined;
  if (control?.status === 'fails' && control.quick) {
    const trial = await control.quick.session.trial([idToRerun(test)], overlay, control.quick.seconds);
    if (trial.status === 'invalid' && trial.compileError) return doesNotCompile(trial.compileError);
    const quick = trial.status === 'ran' ? answerFrom(trial.results, trial.refused) : undefined;
    // Only a new process shows that the line is never reached, as it may run while its module loads.
    if (quick?.status === 'ran' && quick.times > 0) return quick;
  }
  const seconds = hasFailed(test) ? secondsFor(test, rig.testSeconds) : rig.testSeconds;
  const { results, loadFailure, refused } = await rig.runInFull(overlay, [test], seconds);
  const failure = loadFailure?.failure;
  if (failure && test.failure?.phase !== 'import')
    return doesNotCompile(failure.syntaxError?.message ?? failure.message);
  return (
    answerFrom(loadFailure ? [loadFailure] : results, refused) ?? {
      status: 'not-tried',
      detail: 'The test did not run.',
    }
  );
}

/** Those of several results, counted through. */
function inTurn(results: TestResult[]): Evaluation[] {
  let earlier = 0;
  return results.flatMap(({ evaluations = [] }) => {
    const counted = evaluations.map((each) => ({ ...each, time: earlier + each.time }));
    earlier = counted.at(-1)?.time ?? earlier;
    return counted;
  });
}

const doesNotCompile = (reason: string): Answer => ({
  status: 'invalid',
  detail: `The expression does not compile there: ${reason}`,
});
