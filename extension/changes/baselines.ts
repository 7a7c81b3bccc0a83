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
  /** Changes when the baseline does, in any file. */
  id: string;
  /** Changes when it has another text for this file, leaving accepted changes aside. */
  base: string;
}

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

export async function baselineFor(
  path: string,
  text: string,
  store: BaselineStore,
  saves: SaveHistory,
  cwd = dirname(path),
): Promise<FileBaseline> {
  const chosen = await chosenFor(path, text, store, saves, cwd);
  const { baseline, base } = chosen;
  const label = `${chosen.label} with accepted changes`;
  const own = store.state.accepted[path];
  if (!baseline || baseline.kind === 'text') return own?.base === base ? { ...ofText(own.text, label), base } : chosen;
  const accepted: Record<string, string> = {};
  for (const [other, each] of Object.entries(store.state.accepted)) {
    const present = other === path ? chosen : await chosenFor(other, '', store, saves, cwd);
    if (present.base === each.base) accepted[other] = each.text;
  }
  if (Object.keys(accepted).length === 0) return chosen;
  const texts = { ...(baseline.kind === 'project' && baseline.texts), ...accepted };
  const id = digest(chosen.id + JSON.stringify(accepted));
  return { baseline: { kind: 'project', ref: baseline.ref, texts, label }, label, id, base };
}

async function chosenFor(path: string, text: string, { state }: BaselineStore, saves: SaveHistory, cwd: string) {
  const choice = state.refactoring ? { kind: 'checkpoint' as const, checkpoint: state.refactoring } : state.choice;
  const lastSave = () => ofText(saves.before(path, text), 'the last save');
  if (choice.kind === 'last-save') return lastSave();
  if (choice.kind === 'checkpoint') return ofCheckpoint(path, choice.checkpoint, cwd);
  const found = await ofRef(path, choice.ref, choice.ref, cwd);
  if (found) return found;
  // With no commit at all, the last save serves.
  const hasCommit = choice.ref !== 'HEAD' && (await ofRef(path, 'HEAD', 'HEAD', cwd));
  return hasCommit ? leftToEngine(choice.ref, choice.ref) : lastSave();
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
    const base = (await revision.blobOf(canonicalPath(path)))?.id ?? revision.commit;
    return { baseline: { kind: 'ref', ref: revision.commit }, label, id: `${revision.commit} ${base}`, base };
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
  const [, commit] =
    Object.entries(commits)
      .sort(([a], [b]) => b.length - a.length)
      .find(([folder]) => isInside(path, folder)) ?? [];
  const committed = commit && text === undefined ? await ofRef(path, commit, label, cwd) : undefined;
  const base = text === undefined ? (committed?.base ?? commit ?? 'none') : digest(text);
  const id = digest(JSON.stringify([commit, texts]));
  return { baseline: { kind: 'project', ref: commit, texts, label }, label, id, base };
}
