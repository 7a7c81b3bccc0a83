import type { FailedResult } from '../../../experiments/checks/test-results';
import type { Lab } from './lab';
import { runAfresh } from './rerun';

const maxRetraced = 20;

/**
 * Adds what these failing tests reach when they run by themselves. In company, a shared fixture or a cache does its work
 * during an earlier test, and the fault may lie in that work.
 */
export async function retrace(
  lab: Lab,
  failing: FailedResult[],
  fileOf: (result: FailedResult) => string,
): Promise<void> {
  const chosen = failing
    .filter(({ failure }) => failure.phase !== 'import' && /^(assertion|exception)$/.test(failure.kind))
    .slice(0, maxRetraced);
  if (chosen.length === 0) return;
  const ids = [...new Set(chosen.map(({ testId }) => testId))];
  const results = await runAfresh(lab, [...new Set(chosen.map(fileOf))], ids, lab.seed, 'coverage');
  for (const failed of chosen) {
    const alone = results.find(({ id, status }) => id === failed.id && status === 'failed')?.reached ?? [];
    const places = new Set(alone.map(({ file, line }) => `${line}:${file}`));
    failed.reached = [...alone, ...(failed.reached ?? []).filter(({ file, line }) => !places.has(`${line}:${file}`))];
  }
}
