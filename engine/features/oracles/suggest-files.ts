import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { languageOf, languages } from '../../languages/languages';
import { ModelError } from '../../model/chat-model';
import { ModelSession } from '../../model/session';
import { canonicalPath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { takeShard } from '../../workspace/shard';
import { Workspace } from '../../workspace/workspace';
import type { OraclesOptions, OraclesRequest } from './oracles-request';
import { openScope } from './reading/open-scope';
import { TypeIndex } from './reading/type-index';
import { builtInScorer } from './scorers/built-in/built-in-scorer';
import { ModelScorer } from './scorers/model-scorer';
import type { Scorer } from './scorers/scorer';
import { suggestFor } from './suggest-function';
import type { SuggestedFile } from './suggestion';

const functionsBetweenPauses = 50;

/** Reads the documentation of the request's files. Nothing runs. Throws a `ProblemError` for what the user can mend. */
export async function suggestFiles(
  request: OraclesRequest,
  options: OraclesOptions & { scorer?: Scorer } = {},
): Promise<SuggestedFile[]> {
  const { model, signal = new AbortController().signal } = options;
  const projects = new Map<string, { workspace: Workspace; types: TypeIndex }>();
  const files: SuggestedFile[] = [];
  const session =
    model && new ModelSession(model, { signal, onNotice: (notice) => files.at(-1)?.notices.push(notice) });
  const isNamedAlone = (path: string) => request.paths.every((given) => canonicalPath(given, request.cwd) === path);
  for (const path of takeShard([...sourcesOf(request)], request.shard)) {
    const language = languageOf(path);
    if (!language?.contracts) continue;
    const folder = language.projectOf(dirname(path));
    const key = `${language.name}\0${folder}`;
    const workspace = projects.get(key)?.workspace ?? new Workspace(request, folder);
    const types = projects.get(key)?.types ?? new TypeIndex(language.contracts, workspace);
    projects.set(key, { workspace, types });

    const outline = await types.outlineOrRefusal(path);
    if (outline instanceof ProblemError && isNamedAlone(path)) throw outline;
    const empty = { path, imports: [], types: [], functions: [] };
    const file: SuggestedFile = {
      path,
      language,
      workspace,
      outline: outline instanceof ProblemError ? empty : outline,
      functions: [],
      documented: 0,
      unread: [],
      notices: [],
    };
    files.push(file);
    if (outline instanceof ProblemError) file.notices.push(`${outline.problem.cause} It was left out.`);
    if (model) options.onProgress?.(`Asking ${model.name} about ${workspace.relative(path)}`);
    await fill(
      file,
      types,
      session ? new ModelScorer(session, workspace.settings.budgets.modelTokens) : (options.scorer ?? builtInScorer()),
      request.line,
      signal,
    );
    await pause(signal);
  }
  return files;
}

/** Lets a request to stop be heard. */
async function pause(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}

async function fill(
  file: SuggestedFile,
  types: TypeIndex,
  scorer: Scorer,
  line: number | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { path, outline, workspace } = file;
  for (const declared of outline.functions) {
    const firstLine = Math.min(declared.startLine, ...declared.doc.map(({ startLine }) => startLine));
    if (line !== undefined && (line < firstLine || line > declared.endLine)) continue;
    const scope = await openScope(declared, outline, types);
    if (!scope) continue;
    if (++file.documented % functionsBetweenPauses === 0) await pause(signal);
    try {
      const { suggestions, unread } = await suggestFor(scope, scorer, path, workspace);
      file.unread?.push(...unread);
      if (suggestions.length > 0) file.functions.push({ target: scope.target, suggestions });
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      throw new ProblemError('model-failed', error.message, 'With no model chosen, the built-in scorer is used.');
    }
  }
}

function sourcesOf(request: OraclesRequest): Set<string> {
  const unsaved = Object.keys(request.unsaved ?? {}).map((path) => canonicalPath(path));
  const isReadable = (path: string) => languageOf(path)?.contracts !== undefined;
  const sourcesAt = (given: string): string[] => {
    const path = canonicalPath(given, request.cwd);
    if (!existsSync(path) && !unsaved.includes(path)) {
      throw new ProblemError('no-file', `There is no file or folder ${given}.`, 'Check its path.');
    }
    if (existsSync(path) && statSync(path).isDirectory())
      return new Workspace(request, path).listFiles(path, isReadable);
    if (isReadable(path)) return [path];
    const known = languages.filter(({ contracts }) => contracts).map(({ name }) => name);
    const cure = `Give code in ${known.join(', ')}.`;
    throw new ProblemError('unsupported-language', `Inquest cannot read the documentation in ${given}.`, cure);
  };
  return new Set(request.paths.flatMap(sourcesAt));
}
