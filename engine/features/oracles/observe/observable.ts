import type { DocumentedFunction } from '../../../languages/contracts';
import type { LineSpan } from '../../../languages/line-span';
import { portablePath } from '../../../workspace/paths';
import type { OraclesRequest } from '../oracles-request';
import type { Scorer } from '../scorers/scorer';
import { suggestFiles } from '../suggest-files';
import type { SuggestedFile } from '../suggestion';

const readsNothing: Scorer = { name: 'built-in', origin: 'predicted', read: async () => [] };

/** The request's files, with their documentation left unread. */
export const sourcesFor = (request: OraclesRequest, signal?: AbortSignal): Promise<SuggestedFile[]> =>
  suggestFiles(request, { signal, scorer: readsNothing });

/** For the lenses of one file. Nothing runs. */
export async function observableSpans(request: OraclesRequest): Promise<LineSpan[]> {
  const [file] = await sourcesFor(request);
  return (file ? await observableIn(file) : []).map(({ startLine, endLine }) => ({ startLine, endLine }));
}

/**
 * The functions of a file that have code and that a test should call: the public ones, outside tests. With a line, the
 * one that stands there, if a test can get at it at all.
 */
export async function observableIn(file: SuggestedFile, line?: number): Promise<DocumentedFunction[]> {
  const { workspace, path, language, outline } = file;
  const isAtLine = ({ startLine, endLine, doc }: DocumentedFunction) =>
    line !== undefined && Math.min(startLine, ...doc.map((part) => part.startLine)) <= line && line <= endLine;
  // A name with an underscore only asks to be left alone.
  const isReachable = ({ visibility, name }: DocumentedFunction) => visibility !== 'private' || name.startsWith('_');
  const isPublic = ({ visibility, owner }: DocumentedFunction) =>
    visibility === 'public' && !owner?.name.startsWith('_');
  if (line === undefined && language.testing?.supportsTests(portablePath(workspace.project, path))) return [];
  const wanted = outline.functions.filter((each) =>
    line === undefined ? isPublic(each) : isAtLine(each) && isReachable(each),
  );
  const bodies = (await language.observing?.bodies(workspace.read(path) ?? '', wanted)) ?? [];
  return wanted.filter((each) => !each.isAbstract && bodies.some(({ span }) => span === each));
}
