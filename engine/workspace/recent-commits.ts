import { Git } from './git';
import { resolveRef } from './git-refs';
import { canonicalPath } from './paths';

export interface Commit {
  id: string;
  /** Its first parent. */
  parent: string;
  subject: string;
  /** The files in which it differs from that parent. */
  paths: string[];
}

/**
 * HEAD and the line of first parents behind it, the newest first, as far as `base` if there is one. A merge stands for
 * all that it brought. A commit with no parent, as at the edge of a shallow clone, is left out.
 */
export async function recentCommits(
  repository: string,
  { base, most }: { base?: string; most: number },
  signal?: AbortSignal,
): Promise<Commit[]> {
  const git = new Git(repository, signal);
  const head = await resolveRef(git, 'HEAD');
  const output = await git.run('read the history', [
    'log',
    '-z',
    '-m',
    '--first-parent',
    '--name-only',
    '--no-renames',
    '--no-show-signature',
    '--encoding=UTF-8',
    `--max-count=${most}`,
    '--format=%x01%H%x02%P%x02%s',
    base ? `${base}..${head}` : head,
    '--',
  ]);
  return output
    .toString('utf8')
    .split('\x01')
    .flatMap((entry) => {
      const [header = '', ...names] = entry.split('\0');
      const [id = '', parents = '', subject = ''] = header.split('\x02');
      const [parent] = parents.split(' ');
      const paths = names.map((name) => name.replace(/^\n/, '')).filter(Boolean);
      return parent ? { id, parent, subject, paths: paths.map((name) => canonicalPath(name, repository)) } : [];
    });
}
