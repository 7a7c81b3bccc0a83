import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import iconv from 'iconv-lite';
import { decodeText, normaliseText, utf16Order } from '../../../workspace/decode';
import { isInside } from '../../../workspace/paths';
import type { Workspace } from '../../../workspace/workspace';

/** Every file under a folder. The build compiles ignored and generated files too, so nothing is passed over. */
export function filesUnder(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name)))
      .sort();
  } catch {
    return [];
  }
}

/** Everything runs on the classpath, so a module's descriptor is left out. */
const isSource = (path: string) => path.endsWith('.java') && !/^(module-info\.java$|\.)/.test(basename(path));

/** The text of each source under the roots, unsaved text first. */
export function readSources(workspace: Workspace, roots: string[], encoding: string): Map<string, string> {
  const unsaved = [...workspace.unsaved.keys()].filter((path) => roots.some((root) => isInside(path, root)));
  const paths = [...roots.flatMap(filesUnder), ...unsaved].filter(isSource);
  return new Map(paths.map((path) => [path, readSource(workspace, path, encoding)]));
}

export function readSource(workspace: Workspace, path: string, encoding: string): string {
  const unsaved = workspace.unsaved.get(path);
  if (unsaved !== undefined) return unsaved;
  const bytes = readFileSync(path);
  const declared =
    !isUtf8(bytes) && !utf16Order(bytes) && !/^utf-?8$/i.test(encoding) && iconv.encodingExists(encoding);
  return declared ? normaliseText(iconv.decode(bytes, encoding)) : decodeText(bytes);
}
