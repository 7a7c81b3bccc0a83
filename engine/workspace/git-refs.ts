import type { Git } from './git';
import { ProblemError } from './problem-error';

/** A ref that names nothing, as opposed to one that git could not read. */
export const isUnknownRef = (error: unknown): boolean =>
  error instanceof ProblemError && ['no-ref', 'no-commit'].includes(error.problem.code);

/** The id of what a ref names. `main...` is the commit at which HEAD left `main`. */
export async function resolveRef(git: Git, ref: string): Promise<string> {
  const [, forkedFrom] = /^([^-].*?)\.\.\.(?:HEAD)?$/.exec(ref) ?? [];
  if (forkedFrom) return forkPoint(git, forkedFrom);
  const task = `read ${ref}`;
  const isKnownId =
    /^[\da-f]{40}$/.test(ref) && (await git.recall(task, ['cat-file', '-e', ref]).catch(() => undefined));
  if (isKnownId) return ref;
  const id = ref.startsWith('-') ? undefined : await git.find(task, ['rev-parse', '--verify', '-q', ref]);
  // git hands back a whole id without looking for it.
  if (id && (id !== ref.toLowerCase() || (await hasObject(git, id)))) return id;
  if (ref !== 'HEAD') {
    const cure = 'Give a branch, a tag or a commit. In a shallow clone, fetch it first.';
    throw new ProblemError('no-ref', `git knows no commit named ${ref}.`, cure);
  }
  // This fails for a branch that is damaged, and not for one that is yet to be born.
  await git.run(task, ['symbolic-ref', 'HEAD']);
  throw new ProblemError('no-commit', 'This repository has no commit to compare with.', 'Make a first commit.');
}

export const hasObject = async (git: Git, id: string): Promise<boolean> =>
  (await git.find(`look for ${id}`, ['cat-file', '-e', id])) !== undefined;

async function forkPoint(git: Git, ref: string): Promise<string> {
  const tips = [await resolveRef(git, ref), await resolveRef(git, 'HEAD')];
  const commit = await git.find(`find where this branch left ${ref}`, ['merge-base', ...tips]);
  if (commit) return commit;
  const cure = 'In a shallow clone, run `git fetch --unshallow`.';
  throw new ProblemError('no-ref', `git knows no commit that HEAD and ${ref} share.`, cure);
}
