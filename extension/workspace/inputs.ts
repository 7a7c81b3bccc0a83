import { basename } from 'node:path';
import { settingsFileName } from '../../engine/workspace/settings-schema';

/**
 * What a result can have read beyond the files that it cites. `sources`: code, and what people decided about it.
 * `project`: code was run, and that may open any file.
 */
export type Reach = 'cited' | 'sources' | 'project';

export interface Candidate {
  /** From the project's folder, with `/`. */
  file: string;
  /** Undefined for a file that is no code. */
  language: string | undefined;
  /** By a .gitignore. What a person edits counts all the same. */
  isIgnored: boolean;
  isInEditor: boolean;
  /** Running code was seen to open it. */
  isRead: boolean;
}

const toolsFolder = /(^|\/)(\.[^./][^/]*|node_modules|__pycache__|site-packages)\//;
const toolsOwn = /(^|\/)(\.(git|inquest|hypothesis|vite)|\.[^/]*cache[^/]*)\//;
/** Java reads these from a copy. */
const resources = /(^|\/)src\/[^/]+\/resources\//;
const storedDecisions = /(^|\/)\.inquest\/[\w-]+\.json$/;
const hiddenSettings = /^\.env|^\..*(rc|\.(json|ya?ml|toml|ini|cfg))$/;
const prose = /\.(md|rst|adoc)$/i;
const amongTests = /(test|spec|fixture)[^/]*\//i;

/** Where it cannot be known, the answer is yes: an old result must never pass for a current one. */
export function isInput(
  { file, language, isIgnored, isInEditor, isRead }: Candidate,
  reach: Reach,
  asked?: string,
): boolean {
  const name = basename(file);
  if (reach === 'cited') return false;
  if (storedDecisions.test(file)) return reach === 'sources';
  if (reach === 'project' && (isRead || (resources.test(file) && (asked ?? 'Java') === 'Java')) && !toolsOwn.test(file))
    return true;
  if (toolsFolder.test(file)) return false;
  if (name === settingsFileName) return true;
  if (hiddenSettings.test(name) && !language) return reach === 'project';
  if (isIgnored && !isInEditor) return false;
  if (language) return asked === undefined || language === asked;
  if (reach === 'sources') return name === '.gitignore';
  return !name.startsWith('.') && (!prose.test(name) || amongTests.test(file));
}
