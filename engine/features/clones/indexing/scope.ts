import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalPath, isInside, portablePath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { ClonesRequest } from '../clone-requests';
import { isFolder, openWorkspace } from '../open-workspace';
import { isSourceFile, readerFor } from '../readers';
import { isTestFile } from './read-source';

interface Root {
  path: string;
  workspace: Workspace;
}

/** The files that a request is about. A file that is asked for by name counts even if it is ignored. */
export class Scope {
  private constructor(
    readonly workspace: Workspace,
    private readonly roots: readonly Root[],
  ) {}

  /** Rejects with a `ProblemError` for a path that is missing, or a file in another language. */
  static async open(request: ClonesRequest): Promise<Scope> {
    const roots: Root[] = [];
    for (const given of request.paths?.length ? request.paths : ['.']) {
      const path = canonicalPath(given, request.cwd);
      const workspace = openWorkspace(request, path);
      if (!existsSync(path) && !workspace.unsaved.has(path)) {
        throw new ProblemError('no-file', `There is no file or folder at ${given}.`, 'Check its path.');
      }
      if (!isFolder(path)) await readerFor(given);
      roots.push({ path, workspace });
    }
    return new Scope(roots[0]?.workspace ?? openWorkspace(request), roots);
  }

  get paths(): string[] {
    return [...new Set(this.roots.map(({ path }) => path))].sort();
  }

  /** Links are counted and never followed, so a loop of them ends at once. */
  list(): { files: string[]; links: number } {
    const links = new Set<string>();
    const options = { limit: Number.POSITIVE_INFINITY, onLink: (path: string) => void links.add(path) };
    const files = this.roots.flatMap(({ path, workspace }) =>
      isFolder(path) ? workspace.listFiles(path, isSourceFile, options) : [path],
    );
    const unsaved = [...this.workspace.unsaved.keys()].filter((path) => this.holds(path));
    return { files: [...new Set([...files, ...unsaved])].sort(), links: links.size };
  }

  holds(path: string): boolean {
    const isIn = (root: Root) =>
      root.path === path || (isInside(path, root.path) && root.workspace.wouldList(root.path, path));
    return isSourceFile(path) && this.roots.some(isIn);
  }

  /** Whether any file under a folder could be among them. */
  reaches(folder: string): boolean {
    const inside = join(folder, 'file');
    const isIn = (root: Root) => isInside(folder, root.path) && root.workspace.wouldList(root.path, inside);
    return this.roots.some((root) => isInside(root.path, folder) || isIn(root));
  }

  isTest(path: string): boolean {
    return isTestFile(portablePath(this.workspace.root, path));
  }
}
