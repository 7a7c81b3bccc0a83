import { existsSync } from 'node:fs';
import type { DoctorCheck } from '../../reports/doctor';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';
import { findBuildProgram } from './build/build-program';
import { findBuild } from './build/find-build';
import { describeProject } from './build/project';
import { findToolchain } from './jvm/toolchain';
import { findJUnit } from './testing/junit';

export async function diagnoseJava(workspace: Workspace, signal?: AbortSignal): Promise<DoctorCheck[]> {
  const checks: DoctorCheck[] = [];
  let name = 'JDK';
  try {
    const toolchain = findToolchain(workspace, signal);
    const { version, home, foundBy } = toolchain.jdk;
    checks.push({ name, status: 'found', detail: `${version} at ${home}, found by ${foundBy}` });
    const build = findBuild(workspace.project);
    if (!build) return checks;
    name = build.tool;
    const project = await describeProject(toolchain, workspace.project);
    const program = findBuildProgram(toolchain, build) ?? 'an earlier run';
    checks.push({ name, status: 'found', detail: `${program} gave a classpath of ${project.libraries.length} jars` });
    name = 'JUnit';
    // The top of a build with several modules has no code, and so needs no JUnit.
    if (project.testRoots.some(existsSync)) checks.push({ name, status: 'found', detail: findJUnit(project).name });
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    checks.push({ name, status: 'missing', detail: error.problem.cause, cure: error.problem.cure });
  }
  return checks;
}
