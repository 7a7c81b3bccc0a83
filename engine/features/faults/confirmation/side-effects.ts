import { comparableCalls, disputesIn, noiseBetween } from '../../../experiments/checks/compare-tests';
import { runListed } from '../../../experiments/checks/test-results';
import type { TestRig } from '../../../experiments/checks/test-rig';
import { affordable } from '../../../experiments/checks/try-patch';
import type { Fix } from '../../../reports/explain';
import { applyEdit } from '../../../workspace/line-edits';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { CaseState } from '../report/case-state';

const mostTests = 40;

/**
 * How much else an edit changes: the share of the passing tests in which its function now behaves differently, as the
 * refactoring verdict compares recorded calls. NaN where that cannot be seen, which is neither more nor less than any other.
 */
export async function sideEffectsOf(
  { project, evidence }: CaseState,
  rig: TestRig,
  suspect: RankedSuspect,
  fix: Fix,
): Promise<number> {
  const { path, location, topLevel } = suspect.unit;
  const text = project.workspace.read(path) ?? '';
  const edited = applyEdit(text, fix.edit);
  const tests = affordable(suspect.passed).slice(0, mostTests);
  if (topLevel || !edited || fix.otherEdits || tests.length === 0 || !project.testing.recordsBoundaries)
    return Number.NaN;
  const files = [...new Set(tests.map((test) => evidence.fileOf(test)))];
  const ids = [...new Set(tests.map(({ testId }) => testId))];
  const record = (version: string) => {
    const endLine = location.endLine + version.split('\n').length - text.split('\n').length;
    const functions = [{ startLine: location.startLine, endLine }];
    const recording = { file: path, functions, changedLines: [], seed: project.seed };
    return rig.inSession({ files, overlay: new Map([[path, version]]), recording }, (session) =>
      runListed(session, ids, { record: 'boundaries', testSeconds: rig.testSeconds }),
    );
  };
  const [before, again, after] = [await record(text), await record(text), await record(edited)];
  const differs = before.flatMap((old) => {
    const [twin, now] = [again, after].map((results) => results.find(({ id }) => id === old.id));
    if (!twin || !now || !old.recorded?.calls.length) return [];
    const noise = noiseBetween([old, twin]);
    return disputesIn(comparableCalls(old, now, noise), noise, () => false).length > 0;
  });
  return differs.filter(Boolean).length / differs.length;
}
