import { resolve } from 'node:path';
import { languageOf } from '../../engine/languages/languages';
import { canonicalPath } from '../../engine/workspace/paths';
import { repositoryOf, Workspace } from '../../engine/workspace/workspace';
import type { Checkpoint } from '../changes/baseline-store';
import { commitOf, uncommittedFiles } from '../changes/repository';

const mostFiles = 2000;

/** The saved state of these folders. It takes in files that are not open, since a coding assistant may edit any. */
export async function takeCheckpoint(folders: string[]): Promise<Checkpoint> {
  const checkpoint: Checkpoint = { commits: {}, texts: {} };
  const canRun = (path: string) => languageOf(path)?.running !== undefined;
  for (const cwd of folders) {
    const root = canonicalPath(cwd);
    const workspace = new Workspace({ cwd }, root);
    const commit = repositoryOf(root) && (await commitOf(root, 'HEAD'));
    if (commit) checkpoint.commits[cwd] = commit;
    const paths = commit ? (await uncommittedFiles(root)).filter(canRun) : workspace.listFiles(root, canRun);
    for (const path of paths.slice(0, mostFiles)) {
      const text = workspace.readSaved(path);
      // The editor knows a file by the folder's own spelling, links and all.
      if (text !== undefined) checkpoint.texts[resolve(cwd, workspace.relative(path))] = text;
    }
  }
  return checkpoint;
}
