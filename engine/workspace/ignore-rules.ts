import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { decodeText } from './decode';
import { foldersUpFrom, isInside, portablePath } from './paths';

/** The .gitignore files under one folder. They count whether or not the folder is a repository. */
export class IgnoreRules {
  private readonly byFolder = new Map<string, Ignore | undefined>();
  private readonly folderVerdicts = new Map<string, boolean>();

  constructor(
    private readonly root: string,
    private readonly extra?: { folder: string; patterns: string[] },
    /** They hold at the root, and any .gitignore wins over them. */
    private readonly defaults: string[] = [],
  ) {}

  ignores(path: string, isFolder = false): boolean {
    if (path === this.root) return false;
    if (!isInside(path, this.root) || this.ignoresFolder(dirname(path))) return true;
    // The nearest file that says anything of a path decides, as in git.
    for (const folder of foldersUpFrom(dirname(path), this.root)) {
      const verdict = this.rulesOf(folder)?.test(portablePath(folder, path).normalize() + (isFolder ? '/' : ''));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  private ignoresFolder(folder: string): boolean {
    const verdict = this.folderVerdicts.get(folder) ?? this.ignores(folder, true);
    this.folderVerdicts.set(folder, verdict);
    return verdict;
  }

  private rulesOf(folder: string): Ignore | undefined {
    if (!this.byFolder.has(folder)) {
      const patterns = [
        ...(folder === this.root ? this.defaults : []),
        readIfThere(join(folder, '.gitignore')),
        ...(folder === this.extra?.folder ? this.extra.patterns : []),
      ];
      // macOS may store an accent apart from its letter, in a name or in a pattern.
      const rules = patterns.join('\n').trim().normalize();
      this.byFolder.set(folder, rules ? ignore({ allowRelativePaths: true, ignorecase: false }).add(rules) : undefined);
    }
    return this.byFolder.get(folder);
  }
}

function readIfThere(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch {
    return '';
  }
}
