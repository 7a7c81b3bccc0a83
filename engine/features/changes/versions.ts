import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Language } from '../../languages/language';
import { languageOf, unknownLanguage } from '../../languages/languages';
import type { Running } from '../../languages/running';
import { normaliseText } from '../../workspace/decode';
import { canonicalPath, isInside, portablePath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { type Changes, Revision } from '../../workspace/revision';
import { repositoryOf, Workspace } from '../../workspace/workspace';
import type { Baseline, CheckRequest } from './check-request';
import { EarlierFiles, presentState } from './earlier-files';
import { concernedFiles } from './project/concerned-files';
import { ProjectChange, type TouchedFile } from './project/project-change';

interface SourceFile {
  path: string;
  language: Language;
  running: Running;
  workspace: Workspace;
  /** Undefined if it cannot be read. */
  text: string | undefined;
  earlier?: { path: string; text: string };
  isTest: boolean;
}

/** A file as it is now and as the baseline has it, within the change to the whole project. */
export interface Versions extends SourceFile {
  change: ProjectChange;
  /** The files that the baseline has differently, by path. */
  neighbours: Record<string, string>;
  /** The keys of the edited definitions that some function of another file rests on. */
  used: Set<string>;
  /** For a file that was not asked about: the names in it that bear on those that were. */
  focus?: Set<string>;
}

export const baselineOf = ({ baseline }: Pick<CheckRequest, 'baseline'>): Baseline =>
  baseline ?? { kind: 'ref', ref: 'HEAD' };

/** What `readVersions` could not take in. */
interface Omissions {
  /** A file or a submodule whose baseline git cannot read. Without this, that is thrown. */
  onUnread?(path: string, error: ProblemError): void;
}

/** The files that were named, those under the named folders that the change bears on, and then the rest of that change. */
export async function readVersions(
  request: CheckRequest,
  signal?: AbortSignal,
  {
    onUnread = (_, error) => {
      throw error;
    },
  }: Omissions = {},
): Promise<Versions[]> {
  const baseline = baselineOf(request);
  const unsaved = Object.keys(request.unsaved ?? {}).map((path) => canonicalPath(path));
  const givens = request.paths.length > 0 ? request.paths : ['.'];
  const asked = givens.map((given) => canonicalPath(given, request.cwd));
  const baselines = new Map<string, { earlier: EarlierFiles; files: Map<string, SourceFile>; folders: string[] }>();
  for (const given of givens) {
    const path = canonicalPath(given, request.cwd);
    if (!existsSync(path) && !(unsaved.includes(path) && existsSync(dirname(path)))) {
      throw new ProblemError('no-file', `There is no file or folder ${given}.`, 'Check its path.');
    }
    const isFolder = existsSync(path) && statSync(path).isDirectory();
    if (!isFolder && !languageOf(path)) throw unknownLanguage(given);
    if (baseline.kind === 'text') {
      if (isFolder || request.paths.length > 1) {
        throw new ProblemError(
          'bad-baseline',
          `Only one file can be compared with ${baseline.label}.`,
          'Give one file.',
        );
      }
      const [file] = currentVersion(path, request);
      return file ? [await againstText(file, normaliseText(baseline.text))] : [];
    }
    const folder = isFolder ? path : dirname(path);
    const repository = repositoryOf(folder);
    if (baseline.ref !== undefined && !repository) {
      const cause = `${isFolder && given === '.' ? 'This folder' : given} is not in a git repository, so it has no ${baseline.ref}.`;
      throw new ProblemError('no-repository', cause, 'Compare two files with --old and --new, or set a checkpoint.');
    }
    const group = baselines.get(repository ?? '') ?? {
      earlier: await openBaseline(request, repository, folder, signal),
      files: new Map<string, SourceFile>(),
      folders: [],
    };
    baselines.set(repository ?? '', group);
    if (isFolder) group.folders.push(path);
    const { touched, unread } = isFolder
      ? changesUnder(path, group.earlier.changes, request)
      : { touched: [path], unread: [] };
    for (const each of unread) onUnread(each.path, each.error);
    for (const file of touched.flatMap((each) => currentVersion(each, request))) {
      if (isFolder && !file.workspace.owns(file.path)) continue;
      try {
        const earlier = await group.earlier.of(file.path, file.text ?? '');
        if (!isFolder || earlier?.text !== file.text || earlier?.path !== file.path)
          group.files.set(file.path, { ...file, earlier });
      } catch (error) {
        if (!(error instanceof ProblemError)) throw error;
        onUnread(file.path, error);
      }
    }
  }
  const isAsked = (path: string) => asked.some((each) => isInside(path, each));
  const found: Versions[] = [];
  for (const { earlier, files, folders } of baselines.values()) {
    const renamedFrom = new Set(
      [...files.values()].map((each) => each.earlier?.path !== each.path && each.earlier?.path),
    );
    const present = [...files.values()].filter(({ path }) => existsSync(path) || !renamedFrom.has(path));
    const touched = folders.length > 0 ? earlier.changes.touched : [];
    for (const language of new Set([...files.keys(), ...touched].map(languageOf))) {
      const own = present.filter((each) => each.language === language);
      const folder = own[0]?.workspace.project ?? folders[0];
      if (!language || !folder) continue;
      const workspace = own[0]?.workspace ?? new Workspace(request, folder);
      found.push(
        ...(await withTheRest(own, { request, language, workspace, earlier, isAsked, isWide: folders.length > 0 })),
      );
    }
  }
  return found.sort((a, b) => Number(Boolean(a.focus)) - Number(Boolean(b.focus)) || (a.path < b.path ? -1 : 1));
}

async function openBaseline(
  request: CheckRequest,
  repository: string | undefined,
  folder: string,
  signal?: AbortSignal,
) {
  const baseline = baselineOf(request);
  const ref = baseline.kind === 'text' ? undefined : baseline.ref;
  const revision =
    repository && ref !== undefined
      ? await Revision.seenFrom(canonicalPath(request.cwd), repository, ref, signal)
      : undefined;
  const workspace = new Workspace(request, folder);
  if (baseline.kind !== 'project') return EarlierFiles.open(revision, {}, workspace);
  return EarlierFiles.open(baseline.isRestAsNow ? presentState(workspace) : revision, baseline.texts, workspace);
}

/** Every other file is as it is now in both versions. */
async function againstText(file: SourceFile, text: string): Promise<Versions> {
  const { path, workspace, language } = file;
  const touched: TouchedFile[] = [{ path, oldPath: path, texts: [text, file.text] }];
  const change = new ProjectChange({
    syntax: await language.loadSyntax(),
    workspace,
    touched,
    isAsked: (each) => each === path,
  });
  return { ...file, earlier: { path, text }, change, neighbours: {}, used: new Set() };
}

interface Surroundings extends Pick<SourceFile, 'language' | 'workspace'> {
  request: CheckRequest;
  earlier: EarlierFiles;
  isAsked(path: string): boolean;
  /** A folder was asked about, so files that nobody named may use an edit. */
  isWide: boolean;
}

async function withTheRest(files: SourceFile[], surroundings: Surroundings): Promise<Versions[]> {
  const { request, language, workspace, earlier, isAsked, isWide } = surroundings;
  const touched = await earlier.touched(language.extensions, workspace);
  const isSource = (path: string) => languageOf(path) === language && !isTest(path, language, workspace);
  let listed: string[] | undefined;
  const sources = () => {
    listed ??= [
      ...new Set([
        ...workspace.listFiles(workspace.root, isSource),
        ...touched.map(({ path }) => path).filter(isSource),
      ]),
    ];
    return listed;
  };
  const change = new ProjectChange({
    syntax: await language.loadSyntax(),
    workspace,
    touched,
    isAsked,
    sources,
    isSource,
  });
  const paths = files.filter((each) => !each.isTest).map(({ path }) => path);
  const edited = touched.map(({ path }) => path).filter((path) => isSource(path) && (isWide || paths.includes(path)));
  const { more, used } = concernedFiles(change, paths, edited);
  const others = [...more].flatMap(([path, focus]) =>
    currentVersion(path, request).map((file) => {
      const { oldPath = path, texts: [text] = [file.text] } = touched.find((each) => each.path === path) ?? {};
      return { ...file, earlier: text === undefined ? undefined : { path: oldPath, text }, focus };
    }),
  );
  const neighbours = Object.fromEntries(change.versions[0].files.overlay);
  return [...files, ...others].map((file) => ({ ...file, change, neighbours, used }));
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

/** None for a file in no known language. */
function currentVersion(path: string, request: CheckRequest): SourceFile[] {
  const language = languageOf(path);
  if (!language) return [];
  const workspace = new Workspace(request, language.projectOf(dirname(path)));
  // A deleted file is one whose functions have all been removed.
  const text = workspace.read(path) ?? (existsSync(path) ? undefined : '');
  return [{ path, language, running: language.running, workspace, text, isTest: isTest(path, language, workspace) }];
}

const isTest = (path: string, { testing }: Language, workspace: Workspace): boolean =>
  Boolean(
    testing?.supportsTests(portablePath(workspace.project, path)) ||
      testing?.holdsTests(path, () => workspace.read(path) ?? ''),
  );
