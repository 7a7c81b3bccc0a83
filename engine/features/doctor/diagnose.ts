import { languages } from '../../languages/languages';
import { sandboxCure } from '../../process/containment';
import { runProgram } from '../../process/run-program';
import { searchForSandbox } from '../../process/sandbox';
import { schemaVersion } from '../../reports/common';
import { type DoctorCheck, type DoctorReport, doctorReportSchema } from '../../reports/doctor';
import { withoutSecrets } from '../../secrets/without-secrets';
import { canonicalPath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { settingsFileName } from '../../workspace/settings-schema';
import { Workspace } from '../../workspace/workspace';
import type { WorkspaceRequest } from '../../workspace/workspace-request';

type DoctorRequest = WorkspaceRequest & { within?: string };

/** Says what Inquest finds from a folder, and what is missing. `within` picks one of the projects below `cwd`. */
export function diagnose(request: DoctorRequest, signal?: AbortSignal): Promise<DoctorReport> {
  const subject = { request, paths: [request.within ?? '.'], schema: doctorReportSchema };
  return withoutSecrets(subject, { signal }, () => runChecks(request, signal));
}

async function runChecks(request: DoctorRequest, signal?: AbortSignal): Promise<DoctorReport> {
  const cwd = canonicalPath(request.cwd);
  const checks: DoctorCheck[] = [];
  let settings: DoctorCheck | undefined;
  for (const language of languages) {
    try {
      const workspace = new Workspace(request, language.projectOf(canonicalPath(request.within ?? '.', cwd)));
      const detail = workspace.settingsFile
        ? workspace.relative(workspace.settingsFile)
        : `no ${settingsFileName}, so the defaults`;
      settings ??= { name: 'Settings', status: 'found', detail };
      checks.push(...(await language.diagnose(workspace, signal)));
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      settings = { name: 'Settings', status: 'missing', detail: error.problem.cause, cure: error.problem.cure };
    }
  }
  return {
    schemaVersion,
    kind: 'doctor',
    checks: [...(settings ? [settings] : []), ...checks, await checkGit(cwd, signal), await checkSandbox()],
  };
}

async function checkGit(cwd: string, signal?: AbortSignal): Promise<DoctorCheck> {
  const { status, stdout } = await runProgram({ command: 'git', args: ['--version'], cwd, signal });
  if (status === 0) return { name: 'git', status: 'found', detail: stdout.toString().trim() };
  return {
    name: 'git',
    status: 'missing',
    detail: 'uncommitted changes cannot be used as evidence',
    cure: 'Install git.',
  };
}

async function checkSandbox(): Promise<DoctorCheck> {
  const name = 'OS sandbox';
  try {
    const { sandbox, failures } = await searchForSandbox();
    if (sandbox?.stopsNetwork) return { name, status: 'found', detail: sandbox.name };
    if (sandbox) {
      const detail = `${sandbox.name}, which stops writes; native code that can connect is not run`;
      return { name, status: 'found', detail, cure: sandboxCure };
    }
    const detail = ['native code that can write or connect is not run', ...failures].join('; ');
    return { name, status: 'missing', detail, cure: sandboxCure };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { name, status: 'missing', detail: error.problem.cause, cure: error.problem.cure };
  }
}
