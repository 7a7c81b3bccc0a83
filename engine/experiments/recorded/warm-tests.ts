import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { Workspace } from '../../workspace/workspace';
import { patience } from '../thresholds';
import type { Reach } from './reaching-tests';
import type { TestPair } from './test-pair';

export interface WarmPair {
  pair: TestPair;
  /** What it has found out, by the contents that decide it. That includes what failures have coloured. */
  reaches: Map<string, Reach>;
}

interface Kept extends WarmPair {
  key: string;
  controller: AbortController;
  timer?: NodeJS.Timeout;
}

/** Keeps the processes of the latest pair of test sessions, since one file tends to be saved again and again. */
export class WarmTests {
  private idle: Kept | undefined;
  private isClosed = false;

  /** `key` holds all that a pair has loaded, but for the recorded file. Aborting ends its processes. */
  async use<T>(
    key: string,
    signal: AbortSignal,
    open: (signal: AbortSignal) => Promise<TestPair>,
    work: (warm: WarmPair) => Promise<T>,
  ): Promise<T> {
    const found = this.idle?.key === key ? this.take() : undefined;
    const controller = found?.controller ?? new AbortController();
    const stop = () => controller.abort(signal.reason);
    signal.addEventListener('abort', stop);
    let kept = found;
    try {
      signal.throwIfAborted();
      kept ??= { key, controller, pair: await open(controller.signal), reaches: new Map() };
      const result = await work(kept);
      signal.throwIfAborted();
      const earlier = this.take();
      const timer = setTimeout(() => void this.take()?.pair.close(), patience.idleSeconds * 1000).unref();
      this.idle = { ...kept, timer };
      await Promise.all([earlier?.pair.close(), this.isClosed && this.close()]);
      return result;
    } catch (error) {
      await kept?.pair.close();
      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.take()?.pair.close();
  }

  private take(): Kept | undefined {
    const kept = this.idle;
    clearTimeout(kept?.timer);
    this.idle = undefined;
    return kept;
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
