// Many applications open a log or a SQLite file in their own folder. Their tests can run contained only on a layer over
// it, which is thrown away. That comes second, since no warm process can serve there.
import type { TestResult } from '../../languages/testing';
import type { Containment } from '../../process/containment';
import { containmentForTests } from '../../process/sandbox';
import { ProblemError } from '../../workspace/problem-error';

export interface Ran {
  results: TestResult[];
  refused: string[];
  problem?: ProblemError;
}

const failedToStart = /^(setup-failed|runner-failed|no-tests)$/;
/** Native code is stopped by the sandbox alone, so no guard names its write. */
const ofReadOnlyDisk = /read-?only (file system|database)|unable to open database/i;

/** None where this system has no layers, or where there is one already. */
export async function withLayer(
  root: string,
  { sandbox, allowNetwork }: Containment,
): Promise<Containment | undefined> {
  if (sandbox?.layered) return undefined;
  const containment = await containmentForTests(allowNetwork, root);
  return containment.sandbox?.layered ? containment : undefined;
}

/** Runs tests, and does so again on a layer if they may have failed for want of one. */
export async function runOrLayer<Run extends Ran>(
  root: string,
  containment: Containment,
  run: (containment: Containment) => Promise<Run>,
  discard: (run: Run) => Promise<void> = async () => {},
): Promise<Run> {
  const first = await run(containment).catch((error: unknown) => {
    if (error instanceof ProblemError) return error;
    throw error;
  });
  const ran = first instanceof ProblemError ? { results: [], refused: [], problem: first } : first;
  const layered = mayNeedToWrite(ran) ? await withLayer(root, containment) : undefined;
  if (first instanceof ProblemError) return layered ? run(layered) : Promise.reject(first);
  if (!layered) return first;
  await discard(first);
  return run(layered);
}

function mayNeedToWrite({ results, refused, problem }: Ran): boolean {
  if (problem && failedToStart.test(problem.problem.code)) return true;
  const hasTried = refused.some((action) => action.startsWith('write to'));
  return results.some(
    ({ failure }) => failure && (hasTried || failure.kind === 'crash' || ofReadOnlyDisk.test(failure.message)),
  );
}
