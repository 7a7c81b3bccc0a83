import { basename, dirname, extname } from 'node:path';
import type { Language } from '../../languages/language';
import type { Workspace } from '../../workspace/workspace';

const mostFiles = 5000;
const specifier = /\b(?:from|import|require)\s*\(?\s*['"]([^'"\n]+)['"]/g;
const stemOf = (path: string) => basename(path).replace(/\.[cm]?[jt]sx?$/, '');

/**
 * The files that may load one, directly or through others. It goes by the last part of each quoted import, so that
 * aliases need not be resolved, and so it finds too many sooner than too few.
 */
export function importersOf(path: string, workspace: Workspace, { extensions }: Language): Set<string> {
  const files = workspace
    .listFiles(workspace.project, (each) => extensions.includes(extname(each)))
    .slice(0, mostFiles);
  const byStem = new Map<string, string[]>();
  for (const file of files) {
    const text = workspace.unsaved.get(file) ?? workspace.readSaved(file) ?? '';
    for (const [, name = ''] of text.matchAll(specifier)) {
      // A bare `..` leads to an index.
      const stem = /(^|\/)\.\.?\/?$/.test(name) ? 'index' : stemOf(name);
      byStem.set(stem, (byStem.get(stem) ?? []).concat(file));
    }
  }
  const found = new Set([path]);
  for (const file of found) {
    const stems =
      stemOf(file) === 'index' ? ['index', basename(dirname(file)), basename(workspace.project)] : [stemOf(file)];
    for (const importer of stems.flatMap((stem) => byStem.get(stem) ?? [])) found.add(importer);
  }
  return found;
}
