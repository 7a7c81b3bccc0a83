import { Git } from '../../engine/workspace/git';
import { isUnknownRef } from '../../engine/workspace/git-refs';
import { canonicalPath } from '../../engine/workspace/paths';
import { Revision } from '../../engine/workspace/revision';
import { repositoryOf } from '../../engine/workspace/workspace';

/**
 * What a ref names for the files of a folder, as the engine will see it from `cwd`. Undefined outside a repository,
 * before its first commit, or for an unknown ref. Where git fails, it rejects with a `ProblemError`.
 */
export async function revisionOf(folder: string, ref: string, cwd = folder): Promise<Revision | undefined> {
  const repository = repositoryOf(canonicalPath(folder));
  try {
    return repository === undefined ? undefined : await Revision.seenFrom(canonicalPath(cwd), repository, ref);
  } catch (error) {
    if (isUnknownRef(error)) return undefined;
    throw error;
  }
}

/** A repository that git cannot read has none to watch. The check that follows reports it. */
export async function gitFolderOf(folder: string): Promise<string | undefined> {
  const repository = repositoryOf(canonicalPath(folder));
  if (repository === undefined) return undefined;
  return new Git(repository).find('find its folder', ['rev-parse', '--absolute-git-dir']).catch(() => undefined);
}
