import { createHash } from 'node:crypto';
import { dirname } from 'node:path';
import type { Baseline } from '../../engine/features/changes/check-request';
import { isInside } from '../../engine/workspace/paths';
import type { BaselineStore, Checkpoint } from './baseline-store';
import { blobOf, commitOf } from './repository';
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
): Promise<FileBaseline> {
  const choice = state.refactoring ? { kind: 'checkpoint' as const, checkpoint: state.refactoring } : state.choice;
  const lastSave = () => ofText(saves.before(path, text), 'the last save');
  const chosen = await (async () => {
    if (choice.kind === 'last-save') return lastSave();
    if (choice.kind === 'checkpoint') return ofCheckpoint(path, choice.checkpoint);
    const commit = await commitOf(dirname(path), choice.ref);
    if (commit) return ofCommit(path, commit, choice.ref);
    // With no commit at all, the last save serves. A ref that has gone is for the engine to report.
    const hasCommit = choice.ref !== 'HEAD' && (await commitOf(dirname(path), 'HEAD'));
    return hasCommit ? { baseline: choice, label: choice.ref, id: choice.ref, base: choice.ref } : lastSave();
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

async function ofCommit(path: string, commit: string, label: string): Promise<FileBaseline> {
  const id = (await blobOf(path, commit)) ?? commit;
  return { baseline: { kind: 'ref', ref: commit }, label, id, base: id };
}

async function ofCheckpoint(path: string, { texts, commits }: Checkpoint): Promise<FileBaseline> {
  const label = 'the checkpoint';
  const text = texts[path];
  if (text !== undefined) return ofText(text, label);
  const [, commit] =
    Object.entries(commits)
      .sort(([a], [b]) => b.length - a.length)
      .find(([folder]) => isInside(path, folder)) ?? [];
  return commit ? ofCommit(path, commit, label) : ofText(undefined, label);
}
