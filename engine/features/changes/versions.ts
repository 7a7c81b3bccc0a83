import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Language } from '../../languages/language';
import { languageOf, notRunnable } from '../../languages/languages';
import type { Running } from '../../languages/running';
import { normaliseText } from '../../workspace/decode';
import { canonicalPath, isInside, portablePath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { type Changes, Revision } from '../../workspace/revision';
import { repositoryOf, Workspace } from '../../workspace/workspace';
import type { Baseline, CheckRequest } from './check-request';
import { EarlierFiles } from './earlier-files';
import { type EditedModule, editedModules, mayUse } from './edited-imports';

/** A file as it is now, and as the baseline has it. */
export interface Versions {
  path: string;
  language: Language;
  running: Running;
  workspace: Workspace;
  /** Undefined if it cannot be read. */
  text: string | undefined;
  earlier: { path: string; text: string } | undefined;
  /** The other files that the baseline has differently, by path. */
  neighbours?(): Promise<Record<string, string>>;
  /** Given if it may use a constant or a name of another file that has changed or gone. */
  editedImports?: EditedModule[];
  isTest: boolean;
}

export const baselineOf = ({ baseline }: Pick<CheckRequest, 'baseline'>): Baseline =>
  baseline ?? { kind: 'ref', ref: 'HEAD' };

/** What `readVersions` could not take in. */
export interface Omissions {
  onPassedOver?(language: Language): void;
  /** A file or a submodule whose baseline git cannot read. Without this, that is thrown. */
  onUnread?(path: string, error: ProblemError): void;
}

/** The files that were named, and those under the named folders that differ from the baseline. */
export async function readVersions(
  request: CheckRequest,
  signal?: AbortSignal,
  {
    onPassedOver,
    onUnread = (_, error) => {
      throw error;
    },
  }: Omissions = {},
): Promise<Versions[]> {
  const baseline = baselineOf(request);
  const unsaved = Object.keys(request.unsaved ?? {}).map((path) => canonicalPath(path));
  const cwd = canonicalPath(request.cwd);
  const baselines = new Map<string, EarlierFiles>();
  const found = new Map<string, Versions>();
  for (const given of request.paths.length > 0 ? request.paths : ['.']) {
    const path = canonicalPath(given, request.cwd);
    if (!existsSync(path) && !(unsaved.includes(path) && existsSync(dirname(path)))) {
      throw new ProblemError('no-file', `There is no file or folder ${given}.`, 'Check its path.');
    }
    const isFolder = existsSync(path) && statSync(path).isDirectory();
    if (!isFolder && !languageOf(path)?.running) throw notRunnable('Judging refactorings', given);
    if (baseline.kind === 'text') {
      if (isFolder || request.paths.length > 1) {
        throw new ProblemError(
          'bad-baseline',
          `Only one file can be compared with ${baseline.label}.`,
          'Give one file.',
        );
      }
      return currentVersion(path, request).map((file) => ({
        ...file,
        earlier: { path, text: normaliseText(baseline.text) },
      }));
    }
    const repository = repositoryOf(isFolder ? path : dirname(path));
    if (!repository) {
      const cause = `${isFolder && given === '.' ? 'This folder' : given} is not in a git repository, so it has no ${baseline.ref}.`;
      throw new ProblemError('no-repository', cause, 'Compare two files with --old and --new, or set a checkpoint.');
    }
    let files = baselines.get(repository);
    if (!files) {
      const revision = await Revision.seenFrom(cwd, repository, baseline.ref, signal);
      files = new EarlierFiles(revision, await revision.changes());
      baselines.set(repository, files);
    }
    const { touched, unread } = isFolder ? changesUnder(path, files.changes, request) : { touched: [path], unread: [] };
    for (const each of unread) onUnread(each.path, each.error);
    const paths = isFolder ? [...touched, ...unsaved.filter((each) => isInside(each, path))] : touched;
    for (const language of paths.map(languageOf)) if (language && !language.running) onPassedOver?.(language);
    const candidates = [...new Set(paths)].flatMap((each) => currentVersion(each, request));
    const edited = new Map<Language, EditedModule[]>();
    for (const { language, workspace } of [...candidates]) {
      if (edited.has(language)) continue;
      const modules = await editedModulesOf(files, language, workspace);
      edited.set(language, modules);
      if (!isFolder || modules.length === 0) continue;
      const isUser = (each: string) =>
        languageOf(each) === language && !paths.includes(each) && mayUse(workspace.readSaved(each) ?? '', modules);
      const users = workspace.listFiles(path, isUser).flatMap((each) => currentVersion(each, request));
      candidates.push(...users.filter(({ isTest }) => !isTest));
    }
    for (const file of candidates) {
      if (isFolder && !file.workspace.owns(file.path)) continue;
      try {
        const earlier = await files.of(file.path, file.text ?? '');
        const neighbours = file.running.takesNeighbours ? () => files.neighbours(file.language.extensions) : undefined;
        const others = edited.get(file.language)?.filter((each) => each.path !== file.path) ?? [];
        const editedImports = mayUse(file.text ?? '', others) ? others : undefined;
        if (!isFolder || earlier?.text !== file.text || editedImports) {
          found.set(file.path, { ...file, earlier, neighbours, editedImports });
        }
      } catch (error) {
        if (!(error instanceof ProblemError)) throw error;
        onUnread(file.path, error);
      }
    }
  }
  const renamedFrom = new Set([...found.values()].map(({ path, earlier }) => earlier?.path !== path && earlier?.path));
  return [...found.values()]
    .filter(({ path }) => existsSync(path) || !renamedFrom.has(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A submodule has ignore rules of its own, and the folder's can still leave it out as a whole. */
function changesUnder(folder: string, { touched, unread, submodules }: Changes, request: CheckRequest) {
  const inner = [...submodules.keys(), ...unread.map(({ path }) => path)].filter((each) => isInside(each, folder));
  const workspace = inner.length > 0 ? new Workspace(request, folder) : undefined;
  const ignored = inner.filter((each) => !workspace?.owns(join(each, '.git')));
  const counts = (path: string) => isInside(path, folder) && !ignored.some((each) => isInside(path, each));
  return {
    touched: touched.filter(counts),
    unread: unread.filter(({ path }) => counts(path) || isInside(folder, path)),
  };
}

/** A file whose baseline cannot be read is reported where it is itself checked. */
async function editedModulesOf(files: EarlierFiles, language: Language, workspace: Workspace): Promise<EditedModule[]> {
  try {
    return editedModules(await files.neighbours(language.extensions), workspace, await language.loadSyntax());
  } catch (error) {
    if (error instanceof ProblemError) return [];
    throw error;
  }
}

/** None for a file in a language that cannot be run. */
function currentVersion(path: string, request: CheckRequest): Omit<Versions, 'earlier'>[] {
  const language = languageOf(path);
  if (!language?.running) return [];
  const workspace = new Workspace(request, language.projectOf(dirname(path)));
  // A deleted file is one whose functions have all been removed.
  const text = workspace.read(path) ?? (existsSync(path) ? undefined : '');
  const { testing } = language;
  const isTest =
    testing?.supportsTests(portablePath(workspace.project, path)) || testing?.holdsTests(path, () => text ?? '');
  return [{ path, language, running: language.running, workspace, text, isTest: isTest ?? false }];
}
