import type { FileUse } from '../../engine/process/read-log';
import { languageNameOf } from '../capabilities';

/**
 * By language, the files that running code has read and not written. A warm process reads a file once for many
 * results, so this holds for all the results of a window.
 */
const byLanguage = new Map<string | undefined, Set<string>>();
/** When each of them was first seen to be written while code ran. */
const firstChanges = new Map<string, number>();

export function noteFileUses(uses: FileUse[]): void {
  for (const { extension, path, isWritten } of uses) {
    for (const language of [languageNameOf(`code${extension}`), undefined]) {
      if (isWritten) filesReadBy(language).delete(path);
      else filesReadBy(language).add(path);
    }
  }
}

/** With no language, by any. The set keeps up with later runs. */
export function filesReadBy(language: string | undefined): Set<string> {
  const files = byLanguage.get(language) ?? new Set<string>();
  byLanguage.set(language, files);
  return files;
}

/** Native code and child processes write unseen. A file that changes during one run after another is their output. */
export function changesWithEachRun(path: string, writtenAt: number, runBegan: number): boolean {
  if (!firstChanges.has(path)) firstChanges.set(path, writtenAt);
  return (firstChanges.get(path) ?? writtenAt) < runBegan;
}
