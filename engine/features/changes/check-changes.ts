import { RunnerPool } from '../../experiments/runner-pool';
import { cores, onAllCores } from '../../process/on-all-cores';
import { type CheckReport, checkReportSchema } from '../../reports/check';
import { schemaVersion } from '../../reports/common';
import { withoutSecrets } from '../../secrets/without-secrets';
import { canonicalPath, portablePath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { takeShard } from '../../workspace/shard';
import { Adviser } from './adviser';
import { checkFile, type FileCheck } from './check-file';
import type { CheckOptions, CheckRequest } from './check-request';
import { gatherInputs } from './given-inputs';
import { markAnnounced } from './mark-announced';
import { worstOf } from './verdicts';
import { baselineOf, readVersions, type Versions } from './versions';
import { asWhole } from './whole-verdicts';

/** Judges the changed functions against a baseline. Whatever the user can mend comes back as a `not-run` report. */
export function checkChanges(request: CheckRequest, options: CheckOptions = {}): Promise<CheckReport> {
  const subject = { request, paths: request.paths ?? [], schema: checkReportSchema };
  return withoutSecrets(subject, options, (guarded) => checkFiles(request, guarded));
}

async function checkFiles(request: CheckRequest, options: CheckOptions): Promise<CheckReport> {
  const pool = options.pool ?? new RunnerPool(cores);
  const baseline = baselineOf(request);
  const report: CheckReport = {
    schemaVersion,
    kind: 'check',
    outcome: 'checked',
    verdict: 'inconclusive',
    baseline: baseline.kind === 'ref' ? baseline.ref : baseline.label,
    files: [],
    functions: [],
    seed: request.seed ?? 0,
    notices: [],
  };
  let consent: Promise<boolean> | undefined;
  const ask = options.allowWithoutSandbox;
  const allowWithoutSandbox = ask && (() => (consent ??= ask()));
  const adviser = options.model && !request.isAutomatic ? new Adviser(options.model, options) : undefined;
  try {
    const all = await readVersions(request, options.signal, {
      onUnread(path, { problem }) {
        report.files.push({ file: portablePath(canonicalPath(request.cwd), path) || '.', state: 'not-run', problem });
      },
    });
    const checks = await onAllCores(takeShard(all, request.shard), async (versions) => {
      const checked = await checkFile(versions, request, { ...options, pool, allowWithoutSandbox, adviser }).catch(
        (error: unknown) => notRun(versions, error),
      );
      const baselineText = request.withBaselineText ? versions.earlier?.text : undefined;
      return { ...checked, file: { ...checked.file, baselineText } };
    });
    const { files, functions } = asWhole(checks);
    if (request.inputs?.length) report.inputs = gatherInputs(request.inputs, functions);
    if (adviser) await markAnnounced(functions, all, request, adviser);
    const { runtime, sandbox } = checks.findLast((each) => each.runtime) ?? {};
    const notices = [...new Set([...(adviser?.notices ?? []), ...checks.flatMap((each) => each.notices)])];
    Object.assign(report, { files: [...report.files, ...files], functions, notices, runtime, sandbox });
  } catch (error) {
    if (error instanceof ProblemError) return { ...report, outcome: 'not-run', problem: error.problem };
    throw error;
  } finally {
    if (!options.pool) await pool.close();
  }
  const failed = report.files.filter(({ problem }) => problem);
  const verdicts = report.files.flatMap(({ verdict }) => verdict ?? []);
  if (failed.length > 0 && verdicts.length === 0) return { ...report, outcome: 'not-run', problem: failed[0]?.problem };
  const isUnjudged = verdicts.length === 0 && report.files.some(({ state }) => state === 'new');
  return { ...report, verdict: worstOf(failed.length > 0 || isUnjudged ? [...verdicts, 'inconclusive'] : verdicts) };
}

/** One language's missing runtime must not keep the files of another from being checked. */
function notRun({ workspace, path }: Versions, error: unknown): FileCheck {
  if (!(error instanceof ProblemError)) throw error;
  return { path, file: { file: workspace.relative(path), state: 'not-run', problem: error.problem }, notices: [] };
}
