import type { Runner } from '../../languages/running';
import type { CheckedFile, CheckReport } from '../../reports/check';
import { LimitError, limits, namingFile } from '../../workspace/limits';
import type { CheckRequest } from './check-request';
import type { FileOptions } from './judge-functions';
import { type Listing, listVerdicts } from './list-verdicts';
import { isLarge, narrowToEdit } from './narrowing/narrow-to-edit';
import { editedIn, editsOf, unanswered } from './project/file-edits';
import type { Versions } from './versions';

type Texts = [old: string, now: string];

export interface FileCheck extends Pick<CheckReport, 'notices' | 'runtime' | 'sandbox'> {
  path: string;
  /** With a `listing`, it has no verdict yet, as that may rest on other files. */
  file: CheckedFile;
  listing?: Listing;
}

export async function checkFile(versions: Versions, request: CheckRequest, options: FileOptions): Promise<FileCheck> {
  const { workspace, path, text, earlier } = versions;
  const names = {
    file: workspace.relative(path),
    oldFile: earlier && earlier.path !== path ? workspace.relative(earlier.path) : undefined,
  };
  const only = (rest: Omit<CheckedFile, 'file'>): FileCheck => ({ path, file: { ...names, ...rest }, notices: [] });
  if (versions.isTest && !request.includeTests)
    return only({ state: 'test-file', reason: 'Test files are passed over.' });
  if (text === undefined) throw workspace.whyUnread(path);
  if ((earlier?.text.length ?? 0) > limits.fileBytes)
    throw new LimitError('too-large', `The baseline of ${names.file}`);
  const edits = editsOf(versions.change, path);
  if (!earlier && edits.movedIn.length + edits.reshaped.length === 0)
    return only({ state: 'new', reason: 'The file is new, so there is nothing to compare it with.' });
  const isAffected = editedIn(edits).length + edits.dangling.length + unanswered(edits).length > 0;
  if (earlier?.text === text && !isAffected)
    return only({ state: 'unchanged', verdict: 'preserved', reason: 'Nothing has changed.' });
  const whole: Texts = [earlier?.text ?? '', text];
  if (isLarge(whole)) options.onProgress?.(`Finding the edits in ${names.file}`);
  const narrowed = await narrowToEdit(whole, await versions.language.loadSyntax(), options.signal).catch(
    (error: unknown) => {
      throw error instanceof LimitError ? error.about(names.file) : error;
    },
  );
  return options.pool.use(versions.running, workspace, options.signal, async (runner) => {
    // An error is reported only from the whole text, so that it is never one that leaving statements out has made.
    const texts = narrowed === whole || (await findSyntaxError(runner, narrowed, versions)) ? whole : narrowed;
    const error = texts === whole && (await findSyntaxError(runner, whole, versions));
    if (error) {
      const { isCurrent } = error;
      const cause = `Line ${error.line ?? 1} of ${names.file} has a syntax error${isCurrent ? '' : ' in the baseline'}: ${error.message}.`;
      const cure = isCurrent ? 'Correct it and check again.' : 'Compare with another baseline.';
      const problem = { code: isCurrent ? 'syntax-error' : 'bad-baseline', cause, cure };
      return only({ state: isCurrent ? 'rejected' : 'not-run', problem });
    }
    const change = namingFile(names.file, () => versions.change.about({ path, oldPath: earlier?.path ?? path, texts }));
    const wholeTexts = texts === whole ? undefined : whole;
    const notices: string[] = [];
    const listing = await listVerdicts({
      runner,
      versions: { ...versions, change },
      request,
      options,
      wholeTexts,
      notices,
    });
    return { ...only({ state: 'checked' }), listing, notices, runtime: runner.runtime, sandbox: runner.sandbox };
  });
}

async function findSyntaxError(runner: Runner, [old, now]: Texts, { workspace, path, earlier, neighbours }: Versions) {
  const current = await runner.findSyntaxError(workspace, { path, text: now });
  const error =
    current ?? (await runner.findSyntaxError(workspace, { path: earlier?.path ?? path, text: old, neighbours }));
  return error && { ...error, isCurrent: current !== undefined };
}
