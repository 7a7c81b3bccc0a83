import { existsSync } from 'node:fs';
import type { Problem } from '../reports/common';
import { isUnknownRef } from './git-refs';
import { ProblemError } from './problem-error';
import { Revision } from './revision';
import type { Workspace } from './workspace';

const maxFiles = 200;

/**
 * The text, at the last commit or at `ref`, of the wanted files that now read differently, on disk or in the editor.
 * Where git knows of no change, the saved file stands in. A file that is only staged is left out.
 * `problems` says what git could not read.
 */
export async function committedTexts(
  workspace: Workspace,
  wanted: (path: string) => boolean,
  signal?: AbortSignal,
  { ref = 'HEAD', withDeleted = false } = {},
): Promise<{ texts: Map<string, string>; problems: Problem[] }> {
  const texts = new Map<string, string>();
  const problems: Problem[] = [];
  const note = (error: unknown): undefined => {
    if (!(error instanceof ProblemError)) throw error;
    if (!isUnknownRef(error)) problems.push(error.problem);
  };
  const { cwd, repository } = workspace;
  const revision = repository ? await Revision.seenFrom(cwd, repository, ref, signal).catch(note) : undefined;
  const changes = await revision?.changes({ withUntracked: false }).catch(note);
  for (const { error } of changes?.unread ?? []) note(error);
  const touched = new Set(changes?.touched);
  for (const path of new Set([...workspace.unsaved.keys(), ...touched])) {
    if (texts.size + problems.length >= maxFiles) break;
    if (!wanted(path) || !workspace.owns(path)) continue;
    const text = touched.has(path) ? await revision?.read(path).catch(note) : workspace.readSaved(path);
    const current = workspace.read(path);
    const isPresent = current !== undefined || (withDeleted && !existsSync(path));
    if (text !== undefined && isPresent && text !== current) texts.set(path, text);
  }
  return { texts, problems };
}
