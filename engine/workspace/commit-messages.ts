import { Git } from './git';
import { resolveRef } from './git-refs';

export interface CommitMessage {
  id: string;
  message: string;
}

export const mostCommitMessages = 200;

/** The messages of the commits that HEAD has and a ref lacks, the newest first. */
export async function commitMessagesSince(
  repository: string,
  ref: string,
  signal?: AbortSignal,
): Promise<CommitMessage[]> {
  const git = new Git(repository, signal);
  const range = `${await resolveRef(git, ref)}..HEAD`;
  const options = [
    '-z',
    '--no-show-signature',
    '--encoding=UTF-8',
    `--max-count=${mostCommitMessages}`,
    '--format=%H %B',
  ];
  const entries = await git.list('read the commit messages', ['log', ...options, range, '--']);
  return entries.map((entry) => {
    const space = entry.indexOf(' ');
    return { id: entry.slice(0, space), message: entry.slice(space + 1).trim() };
  });
}
