import { resolve } from 'node:path';
import { languageOf } from '../../engine/languages/languages';
import { canonicalPath, isInside } from '../../engine/workspace/paths';
import { ProblemError } from '../../engine/workspace/problem-error';
import { Workspace } from '../../engine/workspace/workspace';
import type { Checkpoint } from '../changes/baseline-store';
import { revisionOf } from '../changes/repository';

const mostFiles = 2000;

/** The saved state of these folders. It takes in files that are not open, since a coding assistant may edit any. */
export async function takeCheckpoint(folders: string[]): Promise<Checkpoint> {
  const checkpoint: Checkpoint = { commits: {}, texts: {} };
  const canRun = (path: string) => languageOf(path) !== undefined;
  for (const cwd of folders) {
    const root = canonicalPath(cwd);
    const workspace = new Workspace({ cwd }, root);
    // The editor knows a file by the folder's own spelling, links and all.
    const spelled = (path: string) => resolve(cwd, workspace.relative(path));
    const revision = await revisionOf(root, 'HEAD');
    const changes = await revision?.changes();
    const isHere = (path: string) => isInside(path, root);
    if (revision) checkpoint.commits[cwd] = revision.commit;
    for (const [path, commit] of changes?.submodules ?? [])
      if (isHere(path)) checkpoint.commits[spelled(path)] = commit;
    const listed = (folder: string) => workspace.listFiles(folder, canRun);
    // Where git cannot say what differs, every file is kept.
    const paths = changes ? [...changes.touched, ...changes.unread.flatMap(({ path }) => listed(path))] : listed(root);
    const sources = paths.filter((each) => isHere(each) && canRun(each));
    if (sources.length > mostFiles) {
      const cause = `${cwd} has ${sources.length} source files that are not committed, and a checkpoint keeps up to ${mostFiles}.`;
      throw new ProblemError('too-many-files', cause, 'Commit them with git, or list generated folders in .gitignore.');
    }
    for (const path of sources) {
      const text = workspace.readSaved(path);
      if (text !== undefined) checkpoint.texts[spelled(path)] = text;
    }
  }
  return checkpoint;
}
