import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { readText } from './workspace';

/** What git ignores for this user alone. Git itself is not asked, since a repository can make it start programs. */
export function privatePatterns(root: string): string[] {
  const own = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  const git = gitFolderOf(root);
  const named = [join(git, 'config'), join(homedir(), '.gitconfig'), join(own, 'config')]
    .map((file) => /^\s*excludesfile\s*=\s*"?(.*?)"?\s*$/im.exec(readText(file) ?? '')?.[1])
    .find(Boolean);
  const files = [named?.replace(/^~/, homedir()) ?? join(own, 'ignore'), join(git, 'info', 'exclude')];
  return files.map((file) => readText(file) ?? '');
}

/** In a worktree or a submodule `.git` is a file that names the folder, and a worktree's folder names the shared one. */
function gitFolderOf(root: string): string {
  const own = resolve(root, /^gitdir: (.+)/.exec(readText(join(root, '.git')) ?? '')?.[1] ?? '.git');
  return resolve(own, readText(join(own, 'commondir'))?.trim() ?? '.');
}
