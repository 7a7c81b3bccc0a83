import { checkChanges } from '../features/changes/check-changes';
import type { CheckRequest } from '../features/changes/check-request';
import type { PatchRequest } from '../features/faults/explain-request';
import type { TrialOptions } from '../features/faults/trials/standing-case';
import { tryProposedPatch } from '../features/faults/trials/try-proposed-patch';
import { languageOf } from '../languages/languages';
import type { CheckReport } from '../reports/check';
import type { PatchReport } from '../reports/trials';

/** Tries a patch on the tests. One that passes is also compared with the code as it is, to show what else it changes. */
export function tryAndCompare(
  request: PatchRequest & Pick<CheckRequest, 'inputs'>,
  options: TrialOptions,
): Promise<PatchReport> {
  const { cwd, overrides, fallbacks, seed, inputs } = request;
  const compare = async (patched: Record<string, string>, replaced: Record<string, string>) => {
    const paths = Object.keys(patched).filter((path) => languageOf(path) && replaced[path]);
    if (paths.length === 0) return undefined;
    const baseline = {
      kind: 'project',
      texts: replaced,
      isRestAsNow: true,
      label: 'the code without the patch',
    } as const;
    const unsaved = { ...request.unsaved, ...patched };
    const report = await checkChanges(
      { cwd, overrides, fallbacks, seed, unsaved, paths, baseline, inputs, isComplete: true },
      options,
    );
    const isAllJudged =
      paths.length === Object.keys(patched).length && report.files.every(({ state }) => state !== 'test-file');
    return isAllJudged && report.verdict === 'preserved' ? asInconclusive(report) : report;
  };
  return tryProposedPatch(request, { ...options, compare });
}

/** A test ends differently with the patch, so runs that showed no difference have missed one. */
function asInconclusive(report: CheckReport): CheckReport {
  const [verdict, reason] = ['inconclusive', 'no run showed a difference, although the patch mends a test'] as const;
  return {
    ...report,
    verdict,
    files: report.files.map((file) => (file.state === 'checked' ? { ...file, verdict } : file)),
    functions: report.functions.map((each) => (each.runs > 0 ? { ...each, verdict, reason } : each)),
  };
}
