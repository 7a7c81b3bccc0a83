import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { git, readAt } from './git';
import { canonicalPath } from './paths';
import { ProblemError } from './problem-error';

const mostRenameCandidates = 50;
const mostTexts = 300;

/** The files of a repository as they were at some ref. */
export class Revision {
  private readonly texts = new Map<string, string | undefined>();

  private constructor(
    private readonly repository: string,
    private readonly tree: string,
    /** Those that may now read differently on disk, with the deleted ones and those that git does not track. */
    readonly touched: string[],
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Rejects with a `ProblemError` if git knows no such ref. `main...` is the commit at which HEAD left `main`. */
  static async open(repository: string, ref: string, signal?: AbortSignal): Promise<Revision> {
    const ask = async (...args: string[]) => (await git(repository, args, signal))?.toString('utf8');
    const [, forkedFrom] = /^([^-].*?)\.\.\.(?:HEAD)?$/.exec(ref) ?? [];
    const commit = forkedFrom ? (await ask('merge-base', forkedFrom, 'HEAD'))?.trim() : ref;
    const isName = commit && !commit.startsWith('-');
    const tree = isName ? (await ask('rev-parse', '--verify', '-q', `${commit}^{tree}`))?.trim() : undefined;
    if (!tree) {
      if (!(await ask('rev-parse', '--git-dir'))) throw unreadable();
      throw ref === 'HEAD'
        ? new ProblemError('no-commit', 'This repository has no commit to compare with.', 'Make a first commit.')
        : new ProblemError(
            'no-ref',
            `git knows no commit named ${ref}.`,
            'Give a branch, a tag or a commit. In a shallow clone, fetch it first.',
          );
    }
    const listings = await Promise.all([
      // Unlike `git diff`, this never refreshes the index, which would be a write.
      ask('diff-index', '--name-only', '-z', tree, '--'),
      ask('ls-files', '--others', '--exclude-standard', '-z'),
    ]);
    // An empty list in their place would pass for a branch that changes nothing.
    if (listings.includes(undefined)) throw unreadable();
    const names = listings.flatMap((listing) => listing?.split('\0').filter(Boolean) ?? []);
    return new Revision(
      repository,
      tree,
      names.map((name) => canonicalPath(name, repository)),
      signal,
    );
  }

  /** The earlier texts of the touched files that have one of these extensions, by path. */
  async earlierTexts(extensions: string[]): Promise<Record<string, string>> {
    const found: Record<string, string> = {};
    for (const path of this.touched.filter((each) => extensions.includes(extname(each))).slice(0, mostTexts)) {
      if (!this.texts.has(path)) this.texts.set(path, await readAt(this.repository, this.tree, path, this.signal));
      const text = this.texts.get(path);
      if (text !== undefined) found[path] = text;
    }
    return found;
  }

  /** The file's earlier text and path. One that is new by name is looked for among those that have gone. */
  async earlier(path: string, text: string): Promise<{ path: string; text: string } | undefined> {
    const own = await readAt(this.repository, this.tree, path, this.signal);
    if (own !== undefined) return { path, text: own };
    const gone = this.touched.filter((each) => extname(each) === extname(path) && !existsSync(each));
    let best: { path: string; text: string; likeness: number } | undefined;
    for (const other of gone.slice(0, mostRenameCandidates)) {
      const earlier = (await readAt(this.repository, this.tree, other, this.signal)) ?? '';
      const likeness = shareOfCommonLines(earlier, text);
      if (likeness >= (best?.likeness ?? 0.5)) best = { path: other, text: earlier, likeness };
    }
    return best;
  }
}

const unreadable = () =>
  new ProblemError(
    'no-git',
    'git could not read this repository, or took too long to list its changes.',
    'Check that `git status` works here, and ignore large folders that it does not track.',
  );

function shareOfCommonLines(first: string, second: string): number {
  const linesOf = (text: string) => new Set(text.split('\n').filter((line) => line.trim() !== ''));
  const [these, those] = [linesOf(first), linesOf(second)];
  return [...these].filter((line) => those.has(line)).length / Math.max(1, these.size, those.size);
}
