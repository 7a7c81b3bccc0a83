import { createHash } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { changedSinceRead } from '../../process/read-log';
import type { Workspace } from '../../workspace/workspace';
import { KeptWarm } from '../kept-warm';
import type { Reach } from './reaching-tests';
import type { TestPair } from './test-pair';

interface WarmPair {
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

const settingsName = /^\.env|\.(json|ya?ml|toml|ini|cfg|properties)$/;

/** Installing a package changes the time of such a folder. */
function packageFoldersIn(folder: string): string[] {
  const libraries = ['.venv', 'venv'].map((name) => join(folder, name, 'lib')).filter((path) => existsSync(path));
  return libraries.flatMap((path) =>
    readdirSync(path).map((version) => join(path, version, version === 'site-packages' ? '' : 'site-packages')),
  );
}

/** By path, something that changes with each file of a project that its tests could have read. */
export function fileStamps(workspace: Workspace, codeExtension: string): Map<string, string> {
  const hidden = [workspace.root, workspace.project].flatMap((folder) => [
    join(folder, 'node_modules'),
    ...packageFoldersIn(folder),
  ]);
  const { python, node, java } = workspace.settings;
  hidden.push(...[python, node, java].flatMap(({ envFile }) => envFile ?? []));
  hidden.push(...changedSinceRead(workspace.root));
  const isRead = (name: string) => extname(name) === codeExtension || settingsName.test(name);
  const listed = workspace.listFiles(workspace.root, () => true);
  // Code and settings that git ignores, or that are linked in, get loaded like any other.
  const beside = [...new Set([workspace.root, workspace.project, ...listed.map((path) => dirname(path))])].flatMap(
    (folder) => readdirSync(folder).flatMap((name) => (isRead(name) ? join(folder, name) : [])),
  );
  return new Map(
    [...new Set([...listed, ...beside, ...hidden, ...workspace.unsaved.keys()])].map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return [path, JSON.stringify([stats?.size, stats?.mtimeMs, workspace.unsaved.get(path)])];
    }),
  );
}

/** Changes whenever any of those files does, but for one. */
export function stampOf(workspace: Workspace, except: string, more: unknown): string {
  const stamps = [...fileStamps(workspace, extname(except))].filter(([path]) => path !== except);
  return createHash('sha256')
    .update(JSON.stringify([workspace.project, workspace.settings, more, stamps]))
    .digest('hex');
}
