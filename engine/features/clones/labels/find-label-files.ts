import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { isFolder } from '../open-workspace';
import { labelFormat } from './label-store';
import { studyFileNames } from './study-formats';

const names = [...studyFileNames, labelFormat.file];
const deepest = 3;

/** A file stands for itself. Raw labels are often kept out of git, so ignore rules play no part. */
export function findFiles(given: string, cwd: string): string[] {
  const path = canonicalPath(given, cwd);
  if (!isFolder(path)) return [path];
  let found: string[];
  try {
    found = filesUnder(path, 0).sort();
  } catch (error) {
    throw new ProblemError(
      'bad-labels',
      `${given} cannot be read: ${(error as Error).message}.`,
      'Give the files themselves.',
    );
  }
  if (found.length > 0) return found;
  throw new ProblemError('no-file', `${given} holds no file of labels.`, `Give a folder with ${names.join(' or ')}.`);
}

function filesUnder(folder: string, depth: number): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  // The export repeats the database, and may be older.
  const hasDatabase = entries.some(({ name }) => name === 'annotationsdb.json');
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth < deepest && entry.name !== 'node_modules' ? filesUnder(path, depth + 1) : [];
    return names.includes(entry.name) && !(hasDatabase && entry.name === 'codelabels.json') ? [path] : [];
  });
}
