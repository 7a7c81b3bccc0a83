import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import ignore from 'ignore';
import { decodeText } from '../../../workspace/decode';
import { isInside, portablePath } from '../../../workspace/paths';
import type { Workspace } from '../../../workspace/workspace';
import type { JavaProject } from './java-project';

/** Every file under a folder. The build compiles ignored and generated files too, so nothing is passed over. */
export function filesUnder(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name)))
      .sort();
  } catch {
    return [];
  }
}

/** Maven's and Gradle's patterns read as those of a .gitignore do, from the top folder. */
export const buildPatterns = (patterns: string[]) =>
  ignore({ ignorecase: false }).add(patterns.map((pattern) => `/${pattern.replace(/^\//, '')}`));

/** Everything runs on the classpath, so a module's descriptor is left out. */
const isSource = (path: string) => path.endsWith('.java') && !/^(module-info\.java$|\.)/.test(basename(path));

/** The text of each source under the roots, unsaved text first. */
export function readSources(workspace: Workspace, roots: string[], { encoding, excludes }: JavaProject) {
  const paths = roots.flatMap((root) => {
    const excluded = buildPatterns(excludes[root] ?? []);
    const unsaved = [...workspace.unsaved.keys()].filter((path) => isInside(path, root));
    return [...filesUnder(root), ...unsaved].filter(
      (path) => isSource(path) && !excluded.ignores(portablePath(root, path)),
    );
  });
  return new Map(paths.map((path) => [path, readSource(workspace, path, encoding)]));
}

export function readSource(workspace: Workspace, path: string, encoding: string): string {
  return workspace.unsaved.get(path) ?? decodeText(readFileSync(path), encoding);
}
