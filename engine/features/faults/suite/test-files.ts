import { dirname } from 'node:path';
import { languageOf } from '../../../languages/languages';
import type { Problem } from '../../../reports/common';
import { canonicalPath, isInside, portablePath } from '../../../workspace/paths';
import { Workspace } from '../../../workspace/workspace';
import type { WorkspaceRequest } from '../../../workspace/workspace-request';

/** The test files under some paths, or under the working directory. Those of one list can run together. */
export function testFilesByRunner(request: WorkspaceRequest, paths: string[]): string[][] {
  const asked = (paths.length > 0 ? paths : ['.']).map((path) => canonicalPath(path, request.cwd));
  const cwd = canonicalPath(request.cwd);
  const top = asked.find((path) => !isInside(path, cwd)) ?? cwd;
  const workspace = new Workspace(request, top);
  const projects = new Map<string, string[]>();
  for (const path of workspace.listFiles(top, (each) => asked.some((folder) => isInside(each, folder)))) {
    const language = languageOf(path);
    const project = language?.projectOf(dirname(path));
    if (!project || !language?.testing?.supportsTests(portablePath(project, path))) continue;
    const text = () => workspace.unsaved.get(path) ?? workspace.readSaved(path) ?? '';
    if (!language.testing.holdsTests(path, text)) continue;
    const key = JSON.stringify([language.name, project, language.testing.needsOtherRunner?.(text())]);
    projects.set(key, [...(projects.get(key) ?? []), path]);
  }
  return [...projects.values()];
}

/** A problem that kept some files from running, in words that do not seem to speak of all the others. */
export function aboutFiles(problem: Problem, [first = '', ...more]: string[], { cwd }: WorkspaceRequest): Problem {
  const named = `${portablePath(canonicalPath(cwd), first)}${more.length > 0 ? ` and ${more.length} more` : ''}`;
  return { ...problem, cause: `${named}: ${problem.cause}` };
}
