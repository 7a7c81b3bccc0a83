import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { canonicalPath } from '../../workspace/paths';
import { Workspace } from '../../workspace/workspace';
import type { WorkspaceRequest } from '../../workspace/workspace-request';

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The workspace that holds a file or folder. */
export function openWorkspace(request: WorkspaceRequest, path = '.'): Workspace {
  const canonical = canonicalPath(path, request.cwd);
  return new Workspace(request, isFolder(canonical) ? canonical : dirname(canonical));
}
