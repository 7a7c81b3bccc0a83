import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { Workspace } from '../../workspace/workspace';
import { KeptWarm } from '../kept-warm';
import type { Reach } from './reaching-tests';
import type { TestPair } from './test-pair';

export interface WarmPair {
  pair: TestPair;
  /** What it has found out, by the contents that decide it. That includes what failures have coloured. */
  reaches: Map<string, Reach>;
}

/** Keeps the processes of the latest pair of test sessions, since one file tends to be saved again and again. */
export class WarmTests {
  private readonly kept = new KeptWarm();

  /** `key` holds all that a pair has loaded, but for the recorded file. Aborting ends its processes. */
  use<T>(
    key: string,
    signal: AbortSignal,
    open: (signal: AbortSignal) => Promise<TestPair>,
    work: (warm: WarmPair) => Promise<T>,
  ): Promise<T> {
    const openWarm = async (own: AbortSignal) => {
      const pair = await open(own);
      return { pair, reaches: new Map<string, Reach>(), close: () => pair.close() };
    };
    return this.kept.use(key, signal, openWarm, work);
  }

  close(): Promise<void> {
    return this.kept.close();
  }
}

/** Changes whenever anything of a project does that its tests could have read, but for one file. */
export function stampOf(workspace: Workspace, except: string, more: unknown): string {
  const hidden = [workspace.root, workspace.project].flatMap((folder) =>
    ['.env', 'node_modules'].map((name) => join(folder, name)),
  );
  const hash = createHash('sha256').update(JSON.stringify([workspace.project, workspace.settings, more]));
  const listed = workspace.listFiles(workspace.root, () => true);
  // Code that git ignores, or that is linked in, gets loaded like any other.
  const beside = [...new Set(listed.map((path) => dirname(path)))].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (extname(name) === extname(except) ? join(folder, name) : [])),
  );
  for (const path of new Set([...listed, ...beside, ...hidden].filter((each) => each !== except))) {
    const stats = statSync(path, { throwIfNoEntry: false });
    hash.update(JSON.stringify([path, stats?.size, stats?.mtimeMs]));
  }
  return hash.update(JSON.stringify([...workspace.unsaved].filter(([path]) => path !== except))).digest('hex');
}
