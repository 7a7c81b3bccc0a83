import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText } from './decode';
import { Git } from './git';
import {
  type Difference,
  declaredSubmodules,
  differencesFrom,
  type Entry,
  entriesTo,
  isSubmodule,
  readBlob,
  stepsTo,
} from './git-entries';
import { hasObject, isUnknownRef, resolveRef } from './git-refs';
import { canonicalPath, foldersUpFrom, isInside, portablePath } from './paths';
import { ProblemError } from './problem-error';

export interface Changes {
  /** The files that may now read differently on disk, with the deleted ones. */
  touched: string[];
  /** The submodules of which nothing can be said, each with why. */
  unread: { path: string; error: ProblemError }[];
  /** By folder: the commit that each submodule is compared with. */
  submodules: Map<string, string>;
}

const holdsRepository = (folder: string) => existsSync(join(folder, '.git'));

/**
 * The files of a repository as they were at some commit, and those of its submodules as that commit pins them.
 * Where git fails, it rejects with a `ProblemError`.
 */
export class Revision {
  private differences: Promise<Difference[]> | undefined;
  private readonly listed = new Map<string, Entry | undefined>();
  private readonly submodules = new Map<string, Promise<Revision | undefined>>();

  private constructor(
    private readonly git: Git,
    readonly commit: string,
  ) {}

  static async open(repository: string, ref: string, signal?: AbortSignal): Promise<Revision> {
    const git = new Git(repository, signal);
    return new Revision(git, await resolveRef(git, ref));
  }

  /** For a submodule, a ref is that of the repository in which the user stands, unless only the submodule knows it. */
  static async seenFrom(cwd: string, repository: string, ref: string, signal?: AbortSignal): Promise<Revision> {
    const outer = isInside(cwd, repository) ? undefined : foldersUpFrom(dirname(repository)).find(holdsRepository);
    const isSeen =
      outer !== undefined && foldersUpFrom(outer).some((each) => holdsRepository(each) && isInside(cwd, each));
    if (outer && isSeen && (await isSubmodule(new Git(outer, signal), portablePath(outer, repository)))) {
      try {
        return await Revision.seenFrom(cwd, outer, ref, signal);
      } catch (error) {
        if (!isUnknownRef(error)) throw error;
      }
    }
    return Revision.open(repository, ref, signal);
  }

  async changes({ withUntracked = true } = {}): Promise<Changes> {
    const { git } = this;
    const [differences, declared, untracked, tracked] = await Promise.all([
      this.listDifferences(),
      declaredSubmodules(git),
      withUntracked ? git.list('list the new files', ['ls-files', '--others', '--exclude-standard', '-z']) : [],
      git.list('list the files', ['ls-files', '-v', '-z']),
    ]);
    // git does not look at a file that is marked `assume-unchanged` or `skip-worktree`, so it may differ too.
    const unexamined = tracked.flatMap((row) =>
      /^[a-zS] /.test(row) && existsSync(this.pathOf(row.slice(2))) ? row.slice(2) : [],
    );
    for (const name of untracked) if (!this.listed.has(name)) this.listed.set(name, undefined);
    const names = [
      ...differences.filter((each) => !each.isSubmodule).map(({ name }) => name),
      ...untracked,
      ...unexamined,
    ];
    const found: Changes = { touched: names.map((name) => this.pathOf(name)), unread: [], submodules: new Map() };
    const moved = differences.filter((each) => each.isSubmodule).map(({ name }) => name);
    for (const name of new Set([...moved, ...declared.filter((each) => holdsRepository(this.pathOf(each)))])) {
      const path = this.pathOf(name);
      try {
        const inner = await this.submodule(name);
        if (!inner) continue;
        const { touched, unread, submodules } = await inner.changes({ withUntracked });
        found.touched = found.touched.concat(touched);
        found.unread.push(...unread);
        found.submodules = new Map([...found.submodules, [path, inner.commit], ...submodules]);
      } catch (error) {
        if (!(error instanceof ProblemError)) throw error;
        found.unread.push({ path, error });
      }
    }
    return found;
  }

  /** Undefined only for a file that the commit lacks. */
  async read(path: string): Promise<string | undefined> {
    const blob = await this.blobOf(path);
    return blob && decodeText(await readBlob(blob.git, blob.id, blob.name));
  }

  /** Its id stays the same across commits that leave the file alone. */
  async blobOf(path: string): Promise<{ git: Git; id: string; name: string } | undefined> {
    const { git, listed } = this;
    const name = portablePath(git.repository, path);
    if (name === '' || !isInside(path, git.repository)) return undefined;
    const entries = listed.has(name) ? listed : await entriesTo(git, this.commit, name);
    const entry = entries.get(name);
    if (entry?.kind === 'file') return { git, id: entry.id, name };
    const folder = stepsTo(name)
      .slice(0, -1)
      .find((each) => entries.get(each)?.kind === 'submodule' || holdsRepository(this.pathOf(each)));
    return folder === undefined ? undefined : (await this.submodule(folder))?.blobOf(path);
  }

  private pathOf(name: string): string {
    return canonicalPath(name, this.git.repository);
  }

  private listDifferences(): Promise<Difference[]> {
    this.differences ??= differencesFrom(this.git, this.commit).then((all) => {
      for (const { name, was } of all) this.listed.set(name, was);
      return all;
    });
    return this.differences;
  }

  private submodule(name: string): Promise<Revision | undefined> {
    const opened = this.submodules.get(name) ?? this.openSubmodule(name);
    this.submodules.set(name, opened);
    return opened;
  }

  /** Undefined where the commit has a plain folder, whose files it holds itself. */
  private async openSubmodule(name: string): Promise<Revision | undefined> {
    const git = new Git(join(this.git.repository, name), this.git.signal);
    const entry = (await entriesTo(this.git, this.commit, name)).get(name);
    if (entry?.kind === 'folder' || this.pathOf(name) !== git.repository) return undefined;
    if (!holdsRepository(git.repository)) {
      if (entry?.kind !== 'submodule') return undefined;
      const cause = `The submodule ${name} has changed, and is not checked out.`;
      throw new ProblemError('no-submodule', cause, 'Run `git submodule update --init --recursive`.');
    }
    if (entry?.kind === 'submodule') {
      if (await hasObject(git, entry.id)) return new Revision(git, entry.id);
      const cause = `The submodule ${name} lacks ${entry.id}, the commit that the baseline has for it.`;
      throw new ProblemError('no-submodule', cause, `Run \`git fetch origin ${entry.id}\` in ${git.repository}.`);
    }
    // It was either renamed, or added since. An added one has only its own last commit to be compared with.
    for (const { was } of await this.listDifferences()) {
      if (was?.kind === 'submodule' && (await hasObject(git, was.id))) return new Revision(git, was.id);
    }
    return Revision.open(git.repository, 'HEAD', git.signal);
  }
}
