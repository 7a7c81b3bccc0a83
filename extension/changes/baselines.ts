import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import type { Baseline } from '../../engine/features/changes/check-request';
import { canonicalPath, isInside } from '../../engine/workspace/paths';
import { ProblemError } from '../../engine/workspace/problem-error';
import type { BaselineStore, Checkpoint } from './baseline-store';
import { revisionOf } from './repository';
import type { SaveHistory } from './save-history';

/** What one file is compared with at this moment. */
export interface FileBaseline {
  /** Undefined for a file that the baseline lacks. */
  baseline: Baseline | undefined;
  label: string;
  /** Changes when the baseline's text does. */
  id: string;
  /** The same, leaving accepted changes aside. */
  base: string;
}

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

export async function baselineFor(
  path: string,
  text: string,
  { state }: BaselineStore,
  saves: SaveHistory,
  cwd = dirname(path),
): Promise<FileBaseline> {
  const choice = state.refactoring ? { kind: 'checkpoint' as const, checkpoint: state.refactoring } : state.choice;
  const lastSave = () => ofText(saves.before(path, text), 'the last save');
  const chosen = await (async () => {
    if (choice.kind === 'last-save') return lastSave();
    if (choice.kind === 'checkpoint') return ofCheckpoint(path, choice.checkpoint, cwd);
    const found = await ofRef(path, choice.ref, choice.ref, cwd);
    if (found) return found;
    // With no commit at all, the last save serves.
    const hasCommit = choice.ref !== 'HEAD' && (await ofRef(path, 'HEAD', 'HEAD', cwd));
    return hasCommit ? leftToEngine(choice.ref, choice.ref) : lastSave();
  })();
  const accepted = state.accepted[path];
  if (accepted?.base !== chosen.base) return chosen;
  return { ...ofText(accepted.text, `${chosen.label} with accepted changes`), base: chosen.base };
}

function ofText(text: string | undefined, label: string): FileBaseline {
  if (text === undefined) return { baseline: undefined, label, id: 'none', base: 'none' };
  const id = digest(text);
  return { baseline: { kind: 'text', text, label }, label, id, base: id };
}

/** Undefined where the ref names nothing. */
async function ofRef(path: string, ref: string, label: string, cwd: string): Promise<FileBaseline | undefined> {
  try {
    const revision = await revisionOf(dirname(path), ref, cwd);
    if (!revision) return undefined;
    const id = (await revision.blobOf(canonicalPath(path)))?.id ?? revision.commit;
    return { baseline: { kind: 'ref', ref: revision.commit }, label, id, base: id };
  } catch (error) {
    if (error instanceof ProblemError) return leftToEngine(ref, label);
    throw error;
  }
}

/** For a ref that has gone or cannot be read. The engine meets the same fault, and reports it. */
const leftToEngine = (ref: string, label: string): FileBaseline => ({
  baseline: { kind: 'ref', ref },
  label,
  id: ref,
  base: ref,
});

async function ofCheckpoint(path: string, { texts, commits }: Checkpoint, cwd: string): Promise<FileBaseline> {
  const label = 'the checkpoint';
  const text = texts[path];
  if (text !== undefined) return ofText(text, label);
  const [, commit] =
    Object.entries(commits)
      .sort(([a], [b]) => b.length - a.length)
      .find(([folder]) => isInside(path, folder)) ?? [];
  return commit ? ((await ofRef(path, commit, label, cwd)) ?? leftToEngine(commit, label)) : ofText(undefined, label);
}
