import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { canonicalPath, foldersUpFrom } from '../workspace/paths';
import { settingsFileName } from '../workspace/settings-schema';

/** The nearest folder that holds one of a language's project files, Inquest's settings or a repository. */
export function markedFolder(folder: string, markers: string[]): string | undefined {
  // A stray file in one of these does not make a project of everything under it.
  const shared = [homedir(), tmpdir()].map((path) => canonicalPath(path));
  return foldersUpFrom(folder)
    .filter((each) => each === folder || !shared.includes(each))
    .find((each) => [...markers, settingsFileName, '.git'].some((name) => existsSync(join(each, name))));
}
