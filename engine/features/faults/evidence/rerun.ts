import {
  type FailedResult,
  idToRerun,
  nowPasses,
  runListed,
  secondsFor,
} from '../../../experiments/checks/test-results';
import type { RunOptions, TestResult, TestSession } from '../../../languages/testing';
import type { Dossier } from './dossier';
import { ownName, type Unit } from './function-index';
import type { Lab } from './lab';

/** Runs a failed test again in a new process, recording the calls of these functions into the dossier. */
export async function recordValues(
  lab: Lab,
  dossier: Dossier,
  failed: FailedResult,
  units: Unit[],
  options: { seed?: number; first?(session: TestSession): Promise<void> } = {},
): Promise<TestResult[]> {
  const watch = units.map(({ path, name, location: { startLine, endLine } }) => {
    const own = failed.reached?.find(({ file, line }) => file === path && startLine <= line && line <= endLine);
    return { file: path, name: ownName(name), startLine, endLine, calls: own?.calls ?? 0 };
  });
  const run: RunOptions = { record: 'values', watch, testSeconds: secondsFor(failed, lab.budgets.testSeconds) };
  const atImport = failed.failure.phase === 'import';
  const files = [dossier.fileOf(failed)];
  return lab.withSession(
    {
      ...{ files, seed: options.seed ?? lab.seed },
      ...(atImport ? { load: run } : { expected: { ...run, ids: [idToRerun(failed)] } }),
    },
    async (session) => {
      const listed = session.tests.some(({ id }) => id === failed.testId);
      if (listed) await options.first?.(session);
      const results = listed ? await session.run([idToRerun(failed)], run) : session.loadResults;
      // Values from a run that passed would explain nothing.
      const again = nowPasses(failed, results) ? undefined : results.find(({ id }) => id === failed.id);
      for (const [index, unit] of units.entries()) dossier.calls.set(unit, again?.calls?.[index] ?? []);
      if (again) dossier.outputs.set(failed, session.output());
      return results;
    },
  );
}

/** Runs tests in a new process. Those that it does not list have no result. */
export function runAfresh(
  lab: Lab,
  files: string[],
  ids: string[],
  seed: number,
  record: RunOptions['record'],
): Promise<TestResult[]> {
  const run = { record, testSeconds: lab.budgets.testSeconds };
  return lab.withSession({ files, seed, expected: { ...run, ids } }, (session) => runListed(session, ids, run));
}
