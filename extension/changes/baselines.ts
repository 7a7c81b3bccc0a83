import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { Baseline } from '../../engine/features/changes/check-request';
import { normaliseText } from '../../engine/workspace/decode';
import { hunksBetween } from '../../engine/workspace/line-edits';
import { canonicalPath, isInside } from '../../engine/workspace/paths';
import { ProblemError } from '../../engine/workspace/problem-error';
import type { Accepted, BaselineStore, Checkpoint } from './baseline-store';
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
  /** That text. Undefined if the baseline has none, or it cannot be read. */
  read(): Promise<string | undefined>;
  /** The accepted changes that count. */
  accepted?: Accepted;
}

type Stored = Pick<BaselineStore, 'state'>;

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

/** `textOf` gives the other files as they read now. */
export async function baselineFor(
  path: string,
  text: string,
  store: Stored,
  saves: SaveHistory,
  cwd = dirname(path),
  textOf: (path: string) => string | undefined = () => undefined,
): Promise<FileBaseline> {
  const chosen = await chosenFor(path, text, store, saves, cwd);
  const { baseline, base, read } = chosen;
  const isOfOneFile = !baseline || baseline.kind === 'text';
  const accepted: Accepted = {};
  for (const [other, each] of Object.entries(store.state.accepted)) {
    if (isOfOneFile && other !== path) continue;
    const present = other === path ? chosen : await chosenFor(other, '', store, saves, cwd);
    const now = other === path ? text : textOf(other);
    if (present.base === each.base && !isPutBack(await present.read(), each.text, now)) accepted[other] = each;
  }
  if (Object.keys(accepted).length === 0) return chosen;
  const label = `${chosen.label} with accepted changes`;
  if (isOfOneFile) return { ...ofText(accepted[path]?.text, label), base, read, accepted };
  const changed = Object.fromEntries(Object.entries(accepted).map(([other, each]) => [other, each.text]));
  const texts = { ...(baseline.kind === 'project' && baseline.texts), ...changed };
  const id = digest(chosen.id + JSON.stringify(changed));
  return { baseline: { kind: 'project', ref: baseline.ref, texts, label }, label, id, base, read, accepted };
}

/** A checkpoint is the same for all files of a folder, so any name serves. */
export const checkpointOf = (
  folder: string,
  store: Stored,
  saves: SaveHistory,
  textOf: (path: string) => string | undefined,
): Promise<FileBaseline> => baselineFor(join(folder, 'any'), '', store, saves, folder, textOf);

/** Once the lines of an accepted change read as before, as after a checkout, that change is gone. */
function isPutBack(base: string | undefined, accepted: string, now: string | undefined): boolean {
  if (base === undefined || now === undefined) return false;
  const linesChangedIn = (text: string) => hunksBetween(normaliseText(text), normaliseText(base));
  const edited = linesChangedIn(now);
  return !linesChangedIn(accepted).some((own) =>
    edited.some((other) => own.startLine <= other.endLine + 1 && other.startLine <= own.endLine + 1),
  );
}

async function chosenFor(path: string, text: string, { state }: Stored, saves: SaveHistory, cwd: string) {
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
  const read = async () => text;
  if (text === undefined) return { baseline: undefined, label, id: 'none', base: 'none', read };
  const id = digest(text);
  return { baseline: { kind: 'text', text, label }, label, id, base: id, read };
}

/** Undefined where the ref names nothing. */
async function ofRef(path: string, ref: string, label: string, cwd: string): Promise<FileBaseline | undefined> {
  try {
    const revision = await revisionOf(dirname(path), ref, cwd);
    if (!revision) return undefined;
    const base = (await revision.blobOf(canonicalPath(path)))?.id ?? revision.commit;
    const read = () => revision.read(canonicalPath(path)).catch(() => undefined);
    return { baseline: { kind: 'ref', ref: revision.commit }, label, id: `${revision.commit} ${base}`, base, read };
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
  read: async () => undefined,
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
  const read = committed ? committed.read : async () => text;
  return { baseline: { kind: 'project', ref: commit, texts, label }, label, id, base, read };
}
