import { basename, dirname, extname } from 'node:path';
import { wordsIn } from '../../../languages/top-level';
import { editsOf } from './file-edits';
import type { ProjectChange } from './project-change';

/** The other files on which the edits to these have a bearing: those that use what they offer, or took in a function. */
export function dependentsOf(change: ProjectChange, paths: string[], sources: () => string[]): string[] {
  const seen = new Set(paths);
  const found: string[] = [];
  const isOurs = (path: string) => paths.includes(path);
  let fresh = paths;
  while (fresh.length > 0) {
    const words = fresh.flatMap((path) => changedOffers(change, path, isOurs));
    const mentions = (text = '') =>
      words.some((word) => text.includes(word)) && wordsIn(text).some((word) => words.includes(word));
    const users = words.length > 0 ? sources().filter((path) => mentions(change.setting.workspace.read(path))) : [];
    const homes = fresh.filter(isOurs).flatMap((path) => editsOf(change, path).movedOut.map(({ to }) => to.path));
    fresh = [...new Set([...users, ...homes])].filter((path) => !seen.has(path));
    for (const path of fresh) seen.add(path);
    found.push(...fresh);
  }
  return found;
}

/** The words by which importers would ask a file for what now means something else, on account of our edits. */
function changedOffers(change: ProjectChange, path: string, isOurs: (path: string) => boolean): string[] {
  const [old, now] = change.versions;
  const { oldPath } = change.definitionsOf(path);
  const { byName, links } = old.module(oldPath);
  const stem = basename(oldPath, extname(oldPath));
  const moduleWords = wordsIn(/^(index|__init__)$/.test(stem) ? basename(dirname(oldPath)) : stem);
  const isGone = oldPath !== path || (now.files.read(path) === undefined && old.files.read(oldPath) !== undefined);
  const offered = [...(links.exports?.keys() ?? [...byName.keys(), ...links.imports.keys()])];
  const changed = offered.filter((name) =>
    change.differences([old.exported(oldPath, name), now.exported(oldPath, name)])?.some((each) => isOurs(each.path)),
  );
  return [
    ...changed.filter((name) => name !== 'default'),
    ...(isGone || changed.includes('default') ? moduleWords : []),
  ];
}
