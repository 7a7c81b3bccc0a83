import { basename } from 'node:path';
import type { TestResult } from '../../languages/testing';
import { ProblemError } from '../../workspace/problem-error';
import { patience } from '../thresholds';
import { type Draft, type DraftRun, isCalled, withDraft } from './run-draft';
import { runListed } from './test-results';

type Proof =
  /** `failedBefore` are the file's other tests that do not pass. */
  | { outcome: 'passed'; failedBefore: string[] }
  /** By name: why each did not pass. */
  | { outcome: 'failed'; failures: Map<string, TestResult['failure']> }
  /** `line` is that of the file which is at fault, if that is known. */
  | { outcome: 'unloaded'; why: string; line?: number };

/** The first of these failing tests that passes in the file as the user has it. */
export async function brokenBy(draft: Draft, failing: string[], run: DraftRun): Promise<string | undefined> {
  const text = run.workspace.read(draft.file);
  if (text === undefined) return undefined;
  const { results } = await withDraft({ ...draft, text }, run, (inSession) =>
    inSession(0, async (session) => {
      const ids = session.tests.flatMap(({ id }) => (failing.some((each) => each.startsWith(id)) ? id : []));
      return { results: await runListed(session, ids, { record: 'nothing', testSeconds: patience.testSeconds }) };
    }),
  );
  return results.find(({ id, status }) => status === 'passed' && failing.includes(id))?.id;
}

/**
 * Runs the named tests of a drafted file three times over, each in a new process with its own order of sets. With no `names`, it
 * only sees whether the file loads. Rejects with a `ProblemError` if there is nothing to run it with.
 */
export async function proveTests(draft: Draft, names: string[], run: DraftRun): Promise<Proof> {
  try {
    return await withDraft(draft, run, async (inSession): Promise<Proof> => {
      const failedBefore = new Set<string>();
      for (const seed of names.length > 0 ? [0, 1, 2] : [0]) {
        const { failure, listed, results } = await inSession(seed, async (session) => {
          const { failure } = session.loadResults.find((each) => each.failure) ?? {};
          const listed = failure ? [] : session.tests.filter(({ leftOut }) => !leftOut);
          const limits = { testSeconds: patience.testSeconds, budgetSeconds: patience.searchSeconds };
          // Once is enough to see that the file's other tests are none the worse for the new ones.
          const wanted = listed.filter((test) => names.some((name) => seed === 0 || isCalled(test, name)));
          const ids = wanted.map(({ id }) => id);
          const results = ids.length > 0 ? await session.run(ids, { record: 'nothing', ...limits }) : [];
          return { failure, listed, results };
        });
        if (failure) return { outcome: 'unloaded', why: `${failure.type}: ${failure.message.split('\n')[0]}` };
        const nameOf = ({ testId }: TestResult) =>
          names.find((name) => listed.some((test) => test.id === testId && isCalled(test, name)));
        for (const each of results) if (each.failure && !nameOf(each)) failedBefore.add(each.id);
        const failures = names.flatMap((name) => {
          const own = results.filter((each) => nameOf(each) === name);
          const hasPassed = own.length > 0 && own.every(({ status }) => status === 'passed');
          return hasPassed ? [] : [[name, own.find((each) => each.failure)?.failure] as const];
        });
        // A test that ends the process leaves those after it without a result, which is no fault of theirs.
        const guilty = failures.some(([, why]) => why) ? failures.filter(([, why]) => why) : failures;
        if (guilty.length > 0) return { outcome: 'failed', failures: new Map(guilty) };
      }
      return { outcome: 'passed', failedBefore: [...failedBefore] };
    });
  } catch (error) {
    const cause = error instanceof ProblemError ? error.problem.cause : '';
    const line = Number.parseInt(cause.split(`${basename(draft.file)}:`)[1] ?? '', 10);
    if (error instanceof ProblemError && error.problem.code === 'syntax-error' && line)
      return { outcome: 'unloaded', why: cause, line };
    throw error;
  }
}
