import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { languageOf } from '../languages/languages';
import { IgnoreRules } from '../workspace/ignore-rules';
import { foldersUpFrom } from '../workspace/paths';
import { privatePatterns } from '../workspace/private-ignores';
import { settingsFileName } from '../workspace/settings-schema';
import { holdsNoSettings, isEnvFile } from './file-values';

/** A project's files by what they mean for secrets, the shallowest first. */
export interface Survey {
  envFiles: string[];
  /** Each with the outermost ignored folder that holds it, if there is one. */
  ignored: { path: string; folder?: string }[];
  /** The source that is not ignored. A link is none, as it may lead to a file that is. */
  sources: string[];
  /** The folders that have settings of their own, which may name an env file. */
  configured: string[];
}

const mostEntries = 50_000;
const entriesBetweenPauses = 1000;
const installed = /^(\.git|node_modules|__pycache__|site-packages)$/;
const installedMarks = ['pyvenv.cfg', 'conda-meta', 'CACHEDIR.TAG'];
/** Where these are ignored, they hold what tools made of the project's source, or keep for themselves. */
const built =
  /^(dist|build|out|target|vendor|coverage|htmlcov|.*\.egg-info|\.(cache|next|nuxt|gradle|idea|vscode|tox|inquest))$/;

/** Looks through `projects` first, so that a huge repository around them cannot use up the limit. */
export async function survey(root: string, projects: string[], signal?: AbortSignal): Promise<Survey> {
  const rules = new IgnoreRules(root, undefined, privatePatterns(root));
  const found: Survey = { envFiles: [], ignored: [], sources: [], configured: [] };
  const visited = new Set<string>();
  const ignoredFolderOf = (folder: string) => foldersUpFrom(folder, root).findLast((each) => rules.ignores(each, true));
  let seen = 0;
  for (const start of [...projects, root]) {
    const pending = [start];
    const limit = seen + mostEntries;
    for (const folder of pending) {
      if (seen > limit) break;
      if (visited.has(folder)) continue;
      visited.add(folder);
      const entries = entriesOf(folder);
      if (folder !== start && entries.some(({ name }) => installedMarks.includes(name))) continue;
      const ignoredFolder = ignoredFolderOf(folder);
      for (const entry of entries) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) {
          if (!installed.test(entry.name) && !(built.test(entry.name) && rules.ignores(path, true))) pending.push(path);
        } else if (entry.name === settingsFileName) found.configured.push(folder);
        else if (isEnvFile(path)) found.envFiles.push(path);
        else if (!holdsNoSettings(path) && rules.ignores(path)) {
          if (!isCompiled(path)) found.ignored.push({ path, folder: ignoredFolder });
        } else if (languageOf(path) && entry.isFile()) found.sources.push(path);
        if (++seen % entriesBetweenPauses === 0) await pause(signal);
      }
    }
  }
  // The dotenv libraries look for their file in the folders above, too.
  found.envFiles.push(...foldersUpFrom(root).map((folder) => join(folder, '.env')));
  return found;
}

const isCompiled = (path: string): boolean =>
  path.endsWith('.d.ts') || (path.endsWith('.js') && existsSync(path.replace(/js$/, 'ts')));

/** Lets a request to cancel be heard. */
export async function pause(signal?: AbortSignal): Promise<void> {
  await setImmediate();
  signal?.throwIfAborted();
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
