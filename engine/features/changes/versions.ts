import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Language } from '../../languages/language';
import { languageOf, notRunnable } from '../../languages/languages';
import type { Running } from '../../languages/running';
import { normaliseText } from '../../workspace/decode';
import { canonicalPath, isInside, portablePath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { Revision } from '../../workspace/revision';
import { repositoryOf, Workspace } from '../../workspace/workspace';
import type { Baseline, CheckRequest } from './check-request';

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
  isTest: boolean;
}

export const baselineOf = ({ baseline }: Pick<CheckRequest, 'baseline'>): Baseline =>
  baseline ?? { kind: 'ref', ref: 'HEAD' };

/** The files that were named, and those under the named folders that differ from the baseline. */
export async function readVersions(
  request: CheckRequest,
  signal?: AbortSignal,
  onPassedOver?: (language: Language) => void,
): Promise<Versions[]> {
  const baseline = baselineOf(request);
  const unsaved = Object.keys(request.unsaved ?? {}).map((path) => canonicalPath(path));
  const revisions = new Map<string, Revision>();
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
    const revision = revisions.get(repository) ?? (await Revision.open(repository, baseline.ref, signal));
    revisions.set(repository, revision);
    const paths = isFolder ? [...revision.touched, ...unsaved].filter((each) => isInside(each, path)) : [path];
    for (const language of paths.map(languageOf)) if (language && !language.running) onPassedOver?.(language);
    for (const file of [...new Set(paths)].flatMap((each) => currentVersion(each, request))) {
      if (isFolder && !file.workspace.owns(file.path)) continue;
      const earlier = await revision.earlier(file.path, file.text ?? '');
      const neighbours = file.running.takesNeighbours
        ? () => revision.earlierTexts(file.language.extensions)
        : undefined;
      if (!isFolder || earlier?.text !== file.text) found.set(file.path, { ...file, earlier, neighbours });
    }
  }
  const renamedFrom = new Set([...found.values()].map(({ path, earlier }) => earlier?.path !== path && earlier?.path));
  return [...found.values()]
    .filter(({ path }) => existsSync(path) || !renamedFrom.has(path))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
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
