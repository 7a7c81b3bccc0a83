import { runProgram } from '../process/run-program';
import { decodeText } from './decode';
import { canonicalPath, portablePath } from './paths';
import type { Workspace } from './workspace';

const maxFiles = 200;

/**
 * The committed text of the wanted files that now read differently, on disk or in the editor.
 * Where git knows of no change, the saved file stands in. A file that is only staged is left out.
 */
export async function committedTexts(
  workspace: Workspace,
  wanted: (path: string) => boolean,
  signal?: AbortSignal,
): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const { repository } = workspace;
  const changed = repository ? await changedFiles(repository, signal) : undefined;
  const paths = [...new Set([...workspace.unsaved.keys(), ...(changed ?? [])])];
  for (const path of paths.filter((each) => wanted(each) && workspace.owns(each)).slice(0, maxFiles)) {
    const committed = repository && changed?.has(path);
    const text = committed ? await readAt(repository, 'HEAD', path, signal) : workspace.readSaved(path);
    const current = workspace.read(path);
    if (text !== undefined && current !== undefined && text !== current) texts.set(path, text);
  }
  return texts;
}

async function changedFiles(repository: string, signal?: AbortSignal): Promise<Set<string> | undefined> {
  // Unlike `git diff`, this compares contents without refreshing the index, which would be a write.
  const listing = await git(
    repository,
    ['status', '--porcelain', '-z', '--untracked-files=no', '--no-renames'],
    signal,
  );
  const names = listing
    ?.toString('utf8')
    .split('\0')
    .filter(Boolean)
    .map((entry) => entry.slice(3));
  return names && new Set(names.map((name) => canonicalPath(name, repository)));
}

export async function readAt(repository: string, ref: string, path: string, signal?: AbortSignal) {
  const bytes = await git(repository, ['cat-file', 'blob', `${ref}:${portablePath(repository, path)}`], signal);
  return bytes && decodeText(bytes);
}

export async function git(repository: string, args: string[], signal?: AbortSignal): Promise<Buffer | undefined> {
  const result = await runProgram({ command: 'git', args: ['--no-optional-locks', ...args], cwd: repository, signal });
  return result.status === 0 ? result.stdout : undefined;
}
