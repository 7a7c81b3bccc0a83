import { type FailedResult, hasFailed, nowPasses, runListed } from '../../../experiments/checks/test-results';
import type { TestResult, TestSession } from '../../../languages/testing';
import type { Problem } from '../../../reports/common';
import type { Unit } from './function-index';
import type { GatheredEvidence } from './gathered-evidence';
import { recordValues, runAfresh } from './rerun';
import type { TestProject } from './test-project';

const quickRepeats = 8;
const quickRepeatSeconds = 1.5;
/** Passing tests that took longer than this are not run again. */
const slowSeconds = 10;

export const flakyProblem = (id: string, passes: number, runs: number): Problem => ({
  code: 'flaky',
  cause: `${id} passed in ${passes} of ${runs} runs of the same code.`,
  cure: 'Look for randomness, the clock, threads, the order of a set, or state left by an earlier run.',
});

const orderProblem = (id: string): Problem => ({
  code: 'order-dependent',
  cause: `${id} passes alone, and fails after the tests before it.`,
  cure: 'Look for state that those tests leave behind.',
});

/** Runs a failed test again, which gives the values of its suspects and shows whether it always fails. */
export async function recheckFailure(
  project: TestProject,
  evidence: GatheredEvidence,
  failed: FailedResult,
  suspects: Unit[],
): Promise<void> {
  let repeats: TestResult[][] = [];
  // Where a repeat loads the file anew, the runs that gave its chain have served as such.
  const most = project.testing.loadsFilesInTurn && evidence.slices.has(failed) ? 1 : quickRepeats;
  const repeat = async (session: TestSession) => {
    if (failed.failure.kind !== 'timeout')
      repeats = await repeatQuickly(session, [failed.testId], failed.seconds, most);
  };
  const watched = await recordValues(project, evidence, failed, suspects, { seed: project.seed + 1, repeat });
  const quickPasses = repeats.filter((results) => nowPasses(failed, results)).length;
  const watchedPasses = Number(nowPasses(failed, watched));
  if (quickPasses + watchedPasses === 0) return;

  // Forking or recording values can themselves change a test, so a plain run has the last word.
  const files = [evidence.fileOf(failed)];
  const plainPasses = Number(
    nowPasses(failed, await runAfresh(project, files, [failed.testId], project.seed + 1, 'nothing')),
  );
  if (plainPasses === 0 && (quickPasses === 0 || quickPasses === repeats.length) && quickPasses * watchedPasses === 0)
    return;
  if (plainPasses + watchedPasses === 0 && (await onlyPilesUp(project, files, failed, repeats))) return;
  const passes = quickPasses + watchedPasses + plainPasses;
  evidence.flaky = flakyProblem(failed.id, passes, repeats.length + 3);
  const inOrder = [...new Set(evidence.asked.slice(0, evidence.asked.indexOf(failed) + 1).map(({ testId }) => testId))];
  if (passes === repeats.length + 2 && inOrder.length > 1) {
    const again = await runAfresh(project, files, inOrder, project.seed + 1, 'nothing');
    if (again.some((result) => result.id === failed.id && hasFailed(result))) evidence.flaky = orderProblem(failed.id);
  }
}

/** Repeats share what their load made, such as a file. If another load goes the same changing way, chance has no part. */
async function onlyPilesUp(
  project: TestProject,
  files: string[],
  failed: FailedResult,
  repeats: TestResult[][],
): Promise<boolean> {
  const courseOf = (runs: TestResult[][]) => runs.map((results) => results.find(hasFailed)?.failure.message ?? '');
  const course = courseOf(repeats);
  if (new Set(course.filter(Boolean)).size < 2) return false;
  const again = await project.withSession({ files, seed: project.seed + 1 }, (session) =>
    repeatQuickly(session, [failed.testId], failed.seconds),
  );
  const compared = courseOf(again).slice(0, course.length);
  return compared.includes('') && compared.every((message, index) => message === course[index]);
}

/** A test that was run alone may only need what earlier tests leave behind. `used` has just run those. */
export async function checkNeedForCompany(
  project: TestProject,
  evidence: GatheredEvidence,
  failed: FailedResult,
  used: TestSession,
): Promise<void> {
  const ids = used.tests.filter(({ id, leftOut }) => !leftOut || id === failed.testId).map(({ id }) => id);
  const inOrder = ids.slice(0, ids.indexOf(failed.testId) + 1);
  const quick = failed.seconds < quickRepeatSeconds && failed.failure.kind !== 'crash';
  if (evidence.flaky || !quick || inOrder.length < 2 || evidence.neighbours.length === 0) return;
  if (
    !nowPasses(failed, await used.run([failed.testId], { record: 'nothing', testSeconds: project.budgets.testSeconds }))
  )
    return;
  const passesAfter = async (run: string[]) =>
    nowPasses(failed, await runAfresh(project, [project.file], run, project.seed, 'nothing'));
  if (!(await passesAfter(inOrder)) || (await passesAfter([failed.testId]))) return;
  const cure = 'Move what it needs from them into a fixture.';
  evidence.flaky = {
    code: 'order-dependent',
    cause: `${failed.id} fails alone, and passes after the tests before it.`,
    cure,
  };
}

/** Runs passing tests again: alone, and after the tests before them. A failure replaces the pass in the evidence. */
export async function recheckPass(project: TestProject, evidence: GatheredEvidence): Promise<void> {
  const ids = [...new Set(evidence.asked.map(({ testId }) => testId))];
  const seconds = evidence.asked.reduce((sum, result) => sum + (result.id === result.testId ? result.seconds : 0), 0);
  if (seconds > slowSeconds) return;
  const files = [...new Set(evidence.asked.map((result) => evidence.fileOf(result)))];
  const failureIn = (results: TestResult[]) =>
    results
      .filter(hasFailed)
      .find(
        ({ id, testId }) =>
          evidence.asked.some((asked) => asked.id === id || asked.testId === id) && ids.includes(testId),
      );
  const note = (failed: FailedResult, problem: Problem) => {
    const passed = evidence.asked.find(({ testId }) => testId === failed.testId);
    evidence.asked = [
      { ...failed, reached: failed.reached ?? passed?.reached },
      ...evidence.asked.filter(({ id }) => id !== failed.id),
    ];
    evidence.flaky = problem;
  };
  const run = { record: 'coverage', testSeconds: project.budgets.testSeconds } as const;

  const [quick, fresh] = await project.withSession({ files, seed: project.seed + 1 }, async (session) => {
    const listed = ids.every((id) => session.tests.some((test) => test.id === id));
    return [listed ? await repeatQuickly(session, ids, seconds) : [], await runListed(session, ids, run)] as const;
  });
  const quickFailures = quick.flatMap((results) => failureIn(results) ?? []);
  // A test that fails in every fork, and only there, may just not survive forking.
  const failed = failureIn(fresh) ?? (quickFailures.length < quick.length ? quickFailures[0] : undefined);
  if (failed) {
    const runs = quick.length + 2;
    return note(
      failed,
      flakyProblem(failed.id, runs - quickFailures.length - Number(failureIn(fresh) !== undefined), runs),
    );
  }

  const ordered = await project.withSession({ files, seed: project.seed + 2 }, (session) => {
    const upToLast = session.tests.slice(0, session.tests.findLastIndex(({ id }) => ids.includes(id)) + 1);
    const earlier = upToLast.filter(({ id, leftOut }) => !leftOut || ids.includes(id)).map(({ id }) => id);
    return runListed(session, project.budgets.neighbourSeconds > 0 ? earlier : ids, {
      ...run,
      budgetSeconds: Math.max(project.budgets.neighbourSeconds, seconds),
    });
  });
  const late = failureIn(ordered);
  if (!late) return;
  const alone = await runAfresh(project, files, [late.testId], project.seed + 2, 'nothing');
  const hadCompany = ordered.some(({ testId }) => !ids.includes(testId));
  note(
    late,
    hadCompany && nowPasses(late, alone)
      ? orderProblem(late.id)
      : flakyProblem(late.id, quick.length + 2, quick.length + 3),
  );
}

async function repeatQuickly(
  session: TestSession,
  ids: string[],
  expectedSeconds: number,
  most = quickRepeats,
): Promise<TestResult[][]> {
  const runs: TestResult[][] = [];
  const deadline = performance.now() + (quickRepeatSeconds - expectedSeconds) * 1000;
  while (runs.length < most && performance.now() < deadline) {
    const trial = await session.trial(ids, new Map(), 2 * quickRepeatSeconds);
    if (trial.status !== 'ran') break;
    runs.push(trial.results);
  }
  return runs;
}
