import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Location } from '../reports/common';
import { decodeText, normaliseText } from './decode';
import { IgnoreRules } from './ignore-rules';
import { LimitError, limits } from './limits';
import { canonicalPath, foldersUpFrom, isInside, portablePath } from './paths';
import { ProblemError } from './problem-error';
import { anchorPaths, mergeSettings, readSettingsFile } from './settings';
import { type Settings, settingsFileName } from './settings-schema';
import type { WorkspaceRequest } from './workspace-request';

const maxFilesListed = 50_000;
const neverSource = /^(\..*|node_modules|__pycache__|site-packages)$/;
const environmentMarks = ['pyvenv.cfg', 'conda-meta'];

interface ListingOptions {
  /** The most entries to look at. */
  limit?: number;
  onLink?: (path: string) => void;
}

/** The user's files as one request sees them: unsaved text first, and read once. All paths are canonical. */
export class Workspace {
  readonly cwd: string;
  /** The folder that holds all of the user's own code: the repository, or else the project. */
  readonly root: string;
  readonly repository: string | undefined;
  readonly settings: Settings;
  readonly settingsFile: string | undefined;
  readonly unsaved: ReadonlyMap<string, string>;
  private readonly ignoreRules: IgnoreRules;
  private readonly texts = new Map<string, string | undefined>();

  /** `project` is the folder of the project that the request is about. */
  constructor(
    private readonly request: WorkspaceRequest,
    readonly project: string,
  ) {
    this.cwd = canonicalPath(request.cwd);
    const unsaved = Object.entries(request.unsaved ?? {});
    this.unsaved = new Map(unsaved.map(([path, text]) => [canonicalPath(path), normaliseText(text)]));
    this.repository = repositoryOf(project);
    const cwdIsWorkspace = isInside(project, this.cwd) && !isInside(homedir(), this.cwd);
    const cwdKeepsProject = cwdIsWorkspace && !new IgnoreRules(this.cwd).ignores(project, true);
    this.root = this.repository ?? (cwdKeepsProject ? this.cwd : project);

    const settingsFile = foldersUpFrom(project, this.root)
      .map((folder) => join(folder, settingsFileName))
      .find((path) => existsSync(path));
    this.settingsFile = settingsFile;
    this.settings = mergeSettings([
      anchorPaths(request.overrides, this.cwd),
      settingsFile ? readSettingsFile(settingsFile, this.relative(settingsFile), this.unsaved.get(settingsFile)) : {},
      anchorPaths(request.fallbacks, this.cwd),
    ]);
    const folder = settingsFile ? dirname(settingsFile) : this.root;
    this.ignoreRules = new IgnoreRules(this.root, { folder, patterns: this.settings.ignore });
  }

  /** Undefined for a file that is missing, unreadable or too large to be source. */
  read(path: string): string | undefined {
    if (!this.texts.has(path)) {
      const text = this.unsaved.get(path) ?? readText(path);
      this.texts.set(path, text !== undefined && text.length <= limits.fileBytes ? text : undefined);
    }
    return this.texts.get(path);
  }

  /** Why `read` gives nothing for a file. */
  whyUnread(path: string): ProblemError {
    const file = this.relative(path);
    return this.unsaved.has(path) ? new LimitError('too-large', file) : whyUnread(path, file);
  }

  /** The same workspace, as it would be with one more unsaved file. */
  withUnsaved(path: string, text: string): Workspace {
    return new Workspace({ ...this.request, unsaved: { ...this.request.unsaved, [path]: text } }, this.project);
  }

  readSaved(path: string): string | undefined {
    return readText(path);
  }

  /** Whether a file is the user's own source: inside the workspace, and not ignored. */
  owns(path: string): boolean {
    return !this.ignoreRules.ignores(path);
  }

  /** The user's own files under a folder, in a fixed order. Links are not followed. */
  listFiles(
    folder: string,
    wanted: (path: string) => boolean,
    { limit = maxFilesListed, onLink }: ListingOptions = {},
  ): string[] {
    const found: string[] = [];
    const pending = [folder];
    let seen = 0;
    for (const current of pending) {
      const entries = entriesOf(current);
      const isEnvironment = entries.some(({ name }) => environmentMarks.includes(name));
      if (isEnvironment && current !== folder) continue;
      for (const entry of entries) {
        const path = join(current, entry.name);
        if (neverSource.test(entry.name)) continue;
        if (entry.isDirectory() && !this.ignoreRules.ignores(path, true)) pending.push(path);
        else if (entry.isFile() && wanted(path) && this.owns(path)) found.push(path);
        else if (entry.isSymbolicLink() && this.owns(path)) onLink?.(path);
      }
      seen += entries.length;
      if (seen > limit) break;
    }
    return found.sort();
  }

  /** Whether `listFiles` would reach a path from a folder above it. The path need not exist. */
  wouldList(folder: string, path: string): boolean {
    const steps = foldersUpFrom(path, folder).slice(0, -1);
    const isBarred = (step: string) =>
      neverSource.test(basename(step)) || environmentMarks.some((name) => existsSync(join(step, name)));
    return this.owns(path) && !steps.some(isBarred);
  }

  relative(path: string): string {
    return portablePath(this.cwd, path);
  }

  locate(path: string, startLine: number, endLine = startLine): Location {
    return { file: this.relative(path), startLine, endLine };
  }

  pathOf(location: Location): string {
    return canonicalPath(location.file, this.cwd);
  }
}

/** A repository that ignores the project, such as one for a home folder's dotfiles, is not the project's. */
export function repositoryOf(folder: string): string | undefined {
  const repository = foldersUpFrom(folder).find((each) => existsSync(join(each, '.git')));
  return repository && !new IgnoreRules(repository).ignores(folder, true) ? repository : undefined;
}

export function readText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= limits.fileBytes ? decodeText(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

/** Why `readText` gives nothing for a file. */
export function whyUnread(path: string, shownAs: string): ProblemError {
  return existsSync(path) && statSync(path).size > limits.fileBytes
    ? new LimitError('too-large', shownAs)
    : new ProblemError('no-file', `${shownAs} is not a file that can be read.`, 'Check its path.');
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
