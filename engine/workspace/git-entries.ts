import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from './git';
import { limits } from './limits';

/** What a commit has under one name. */
export interface Entry {
  kind: 'file' | 'folder' | 'submodule';
  id: string;
}

/** A name that may read differently on disk. */
export interface Difference {
  name: string;
  was: Entry | undefined;
  isSubmodule: boolean;
}

const kinds: Record<string, Entry['kind']> = { '160000': 'submodule', '040000': 'folder' };
const entryOf = (mode = '', id = ''): Entry | undefined =>
  mode === '000000' ? undefined : { kind: kinds[mode] ?? 'file', id };

/** `a`, `a/b` and `a/b/c`, for `a/b/c`. */
export const stepsTo = (name: string): string[] =>
  name.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'));

/** What a commit has at a name and on the way to it. A name is absent only if git has read its folder and lacks it. */
export async function entriesTo(git: Git, commit: string, name: string): Promise<Map<string, Entry | undefined>> {
  const listing = await git.recall(`look for ${name}`, ['ls-tree', '-t', '-z', commit, '--', ...stepsTo(name)]);
  const rows = listing.toString('utf8').split('\0').filter(Boolean);
  return new Map(
    rows.map((row) => {
      const [mode, , id] = row.split(/[ \t]/, 3);
      return [row.slice(row.indexOf('\t') + 1), entryOf(mode, id)];
    }),
  );
}

export async function differencesFrom(git: Git, commit: string): Promise<Difference[]> {
  // The submodules that are declared are each asked in turn, so git need not enter them.
  const depth = existsSync(join(git.repository, '.gitmodules')) ? 'dirty' : 'none';
  // Unlike `git diff`, this never refreshes the index, which would be a write.
  const args = ['diff-index', '--raw', '-z', '--no-renames', `--ignore-submodules=${depth}`, commit, '--'];
  const fields = await git.list('list the changes', args);
  return fields.flatMap((field, at) => {
    if (at % 2 === 1) return [];
    const [oldMode, newMode = '', id] = field.slice(1).split(' ');
    return { name: fields[at + 1] ?? '', was: entryOf(oldMode, id), isSubmodule: kinds[newMode] === 'submodule' };
  });
}

export async function declaredSubmodules(git: Git): Promise<string[]> {
  if (!existsSync(join(git.repository, '.gitmodules'))) return [];
  const args = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const rows = (await git.find('read .gitmodules', args))?.split('\0').filter(Boolean) ?? [];
  // The file is the project's own text, and may name any path.
  const names = rows.map((row) => row.slice(row.indexOf('\n') + 1).replace(/\/$/, ''));
  return names.filter((name) => name.split(/[\\/]/).every((part) => !['', '.', '..'].includes(part)));
}

export async function isSubmodule(git: Git, name: string): Promise<boolean> {
  const [row] = await git.list(`look for ${name}`, ['ls-files', '--stage', '-z', '--', name]);
  return row?.startsWith('160000 ') ?? false;
}

/** git lists every file whose time has changed, as after a copy. Those that still hold the blob need not be asked for. */
export async function readBlob(git: Git, id: string, name: string): Promise<Buffer> {
  const saved = savedBytes(join(git.repository, name));
  const hash = createHash(id.length > 40 ? 'sha256' : 'sha1');
  if (saved && hash.update(`blob ${saved.length}\0`).update(saved).digest('hex') === id) return saved;
  return git.recall(`read the earlier text of ${name}`, ['cat-file', 'blob', id]);
}

function savedBytes(path: string): Buffer | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= limits.fileBytes ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
