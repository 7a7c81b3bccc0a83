import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { normaliseText } from '../../workspace/decode';
import { canonicalPath } from '../../workspace/paths';
import type { Changes, Revision } from '../../workspace/revision';
import type { Workspace } from '../../workspace/workspace';
import type { TouchedFile } from './project/project-change';

const mostRenameCandidates = 50;
const mostNeighbours = 300;

type Source = Pick<Revision, 'changes' | 'read'>;

/** Stands for a commit in which every file is as it is now. */
export const presentState = (workspace: Workspace): Source => ({
  changes: async () => ({ touched: [], unread: [], submodules: new Map() }),
  read: async (path) => workspace.read(path),
});

/** Finds what a baseline has for the files of today: a kept text, or else what its commit has. */
export class EarlierFiles {
  private readonly texts: Map<string, Promise<string | undefined>>;

  private constructor(
    private readonly revision: Source | undefined,
    readonly changes: Changes,
    kept: Map<string, string>,
  ) {
    this.texts = new Map([...kept].map(([path, text]) => [path, Promise.resolve(text)]));
  }

  /** With no commit, the kept texts are all that there was. */
  static async open(revision: Source | undefined, texts: Record<string, string>, workspace: Workspace) {
    const kept = new Map(Object.entries(texts).map(([path, text]) => [canonicalPath(path), normaliseText(text)]));
    const extensions = new Set([...kept.keys()].map((path) => extname(path)));
    const isNew = (path: string) => extensions.has(extname(path)) && !kept.has(path);
    const changes = (await revision?.changes()) ?? {
      touched: workspace.listFiles(workspace.root, isNew),
      unread: [],
      submodules: new Map(),
    };
    const touched = [...new Set([...changes.touched, ...kept.keys(), ...workspace.unsaved.keys()])].filter(
      (path) => !kept.has(path) || kept.get(path) !== workspace.read(path),
    );
    return new EarlierFiles(revision, { ...changes, touched }, kept);
  }

  /** The files with one of these extensions that differ. One whose baseline cannot be read is left out. */
  async touched(extensions: string[], workspace: Workspace): Promise<TouchedFile[]> {
    const found: TouchedFile[] = [];
    const paths = this.changes.touched.filter((each) => extensions.includes(extname(each)));
    for (const path of paths.slice(0, mostNeighbours)) {
      const now = workspace.read(path);
      const [outcome] = await Promise.allSettled([this.of(path, now ?? '')]);
      if (outcome.status === 'rejected' || (now === undefined && existsSync(path))) continue;
      const oldPath = outcome.value?.path ?? path;
      if (outcome.value?.text !== now || oldPath !== path)
        found.push({ path, oldPath, texts: [outcome.value?.text, now] });
    }
    return found.filter(({ path }) => !found.some((other) => other.oldPath === path && other.path !== path));
  }

  /** The file's earlier text and path. One that is new by name is looked for among those that have gone. */
  async of(path: string, text: string): Promise<{ path: string; text: string } | undefined> {
    const own = await this.read(path);
    if (own !== undefined) return { path, text: own };
    const gone = this.changes.touched.filter((each) => extname(each) === extname(path) && !existsSync(each));
    let best: { path: string; text: string; likeness: number } | undefined;
    for (const other of gone.slice(0, mostRenameCandidates)) {
      const earlier = (await this.read(other)) ?? '';
      const likeness = shareOfCommonLines(earlier, text);
      if (likeness >= (best?.likeness ?? 0.5)) best = { path: other, text: earlier, likeness };
    }
    return best;
  }

  private read(path: string): Promise<string | undefined> {
    const text = this.texts.get(path) ?? this.revision?.read(path) ?? Promise.resolve(undefined);
    this.texts.set(path, text);
    return text;
  }
}

function shareOfCommonLines(first: string, second: string): number {
  const linesOf = (text: string) => new Set(text.split('\n').filter((line) => line.trim() !== ''));
  const [these, those] = [linesOf(first), linesOf(second)];
  return [...these].filter((line) => those.has(line)).length / Math.max(1, these.size, those.size);
}
