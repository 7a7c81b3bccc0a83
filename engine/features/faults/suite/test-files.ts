import { dirname } from 'node:path';
import { languageOf } from '../../../languages/languages';
import { canonicalPath, isInside, portablePath } from '../../../workspace/paths';
import { Workspace } from '../../../workspace/workspace';
import type { WorkspaceRequest } from '../../../workspace/workspace-request';

/** The test files under some paths, or under the working directory. Each project has a runner of its own. */
export function testFilesByProject(request: WorkspaceRequest, paths: string[]): string[][] {
  const asked = (paths.length > 0 ? paths : ['.']).map((path) => canonicalPath(path, request.cwd));
  const cwd = canonicalPath(request.cwd);
  const top = asked.find((path) => !isInside(path, cwd)) ?? cwd;
  const workspace = new Workspace(request, top);
  const projects = new Map<string, string[]>();
  for (const path of workspace.listFiles(top, (each) => asked.some((folder) => isInside(each, folder)))) {
    const language = languageOf(path);
    const project = language?.projectOf(dirname(path));
    if (!project || !language?.testing?.supportsTests(portablePath(project, path))) continue;
    if (!language.testing.holdsTests(path, () => workspace.unsaved.get(path) ?? workspace.readSaved(path) ?? ''))
      continue;
    const key = `${language.name} ${project}`;
    projects.set(key, [...(projects.get(key) ?? []), path]);
  }
  return [...projects.values()];
}
