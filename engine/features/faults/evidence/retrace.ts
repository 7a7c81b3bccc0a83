import type { GatheredEvidence } from './gathered-evidence';
import { isOrdinary, lookAgain } from './rerun';
import type { TestProject } from './test-project';

const maxRetraced = 20;

/**
 * Adds what the failing tests reach when they run by themselves. In company, a shared fixture or a cache does its work
 * during an earlier test, and the fault may lie in that work.
 */
export async function retrace(
  project: TestProject,
  evidence: GatheredEvidence,
  failing = evidence.failing,
): Promise<void> {
  const chosen = failing.filter(isOrdinary).slice(0, maxRetraced);
  if (chosen.length === 0) return;
  const ids = [...new Set(chosen.map(({ testId }) => testId))];
  const run = { record: 'coverage', testSeconds: project.budgets.testSeconds } as const;
  const results = await lookAgain(project, evidence, chosen, ids, run);
  for (const failed of chosen) {
    const alone = results.find(({ id, status }) => id === failed.id && status === 'failed')?.reached ?? [];
    const places = new Set(alone.map(({ file, line }) => `${line}:${file}`));
    failed.reached = [...alone, ...(failed.reached ?? []).filter(({ file, line }) => !places.has(`${line}:${file}`))];
  }
}
