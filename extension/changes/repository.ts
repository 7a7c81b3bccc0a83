import { basename, dirname, resolve } from 'node:path';
import { runProgram } from '../../engine/process/run-program';

/** The commit that a ref names now. Undefined outside a repository, before its first commit, or for an unknown ref. */
export function commitOf(folder: string, ref: string): Promise<string | undefined> {
  return objectOf(folder, `${ref}^{commit}`);
}

/** Names a file's text in a commit, and so stays the same across commits that leave the file alone. */
export function blobOf(path: string, commit: string): Promise<string | undefined> {
  return objectOf(dirname(path), `${commit}:./${basename(path)}`);
}

export async function gitFolderOf(folder: string): Promise<string | undefined> {
  return (await git(folder, ['rev-parse', '--absolute-git-dir']))?.trim();
}

/** The files under a folder that may differ from HEAD, untracked ones included. */
export async function uncommittedFiles(folder: string): Promise<string[]> {
  const listings = await Promise.all([
    git(folder, ['diff-index', '--name-only', '--relative', '-z', 'HEAD']),
    git(folder, ['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  return listings.flatMap((listing) => listing?.split('\0').filter(Boolean) ?? []).map((name) => resolve(folder, name));
}

async function objectOf(folder: string, name: string): Promise<string | undefined> {
  if (name.startsWith('-')) return undefined;
  return (await git(folder, ['rev-parse', '--verify', '--quiet', name]))?.trim();
}

async function git(cwd: string, args: string[]): Promise<string | undefined> {
  const result = await runProgram({ command: 'git', args: ['--no-optional-locks', ...args], cwd });
  return result.status === 0 ? result.stdout.toString('utf8') : undefined;
}
