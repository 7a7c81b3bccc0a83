import { dirname } from 'node:path';
import * as z from 'zod';
import { languageOf } from '../../languages/languages';
import { canonicalPath, portablePath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { ProjectStore, type StoreFormat } from '../../workspace/project-store';
import { Workspace } from '../../workspace/workspace';
import type { DismissalRequest, FileRequest, RestoreRequest } from './oracle-actions';
import type { SuggestedFile } from './suggestion';

/** `file` is relative to the folder that holds the store, with accents spelt alike on every system. */
const dismissalSchema = z.strictObject({
  file: z.string().normalize(),
  function: z.string(),
  expression: z.string(),
  key: z.string(),
});
type Dismissal = z.infer<typeof dismissalSchema>;

export const dismissalFormat: StoreFormat<{ dismissed: Dismissal[] }> = {
  file: 'dismissed-assertions.json',
  version: 1,
  schema: z.strictObject({ dismissed: z.array(dismissalSchema) }),
  empty: { dismissed: [] },
};

type Subject = Pick<SuggestedFile, 'workspace' | 'path'>;

const storedName = ({ workspace, path }: Subject) => portablePath(workspace.root, path).normalize();

/** Throws a `ProblemError` if the store is damaged, as dismissing and restoring do. */
export const dismissedIn = (subject: Subject): Dismissal[] =>
  new ProjectStore(subject.workspace, dismissalFormat)
    .read()
    .dismissed.filter(({ file }) => file === storedName(subject));

/** A damaged store hides nothing, and becomes one of the file's notices. */
export function withoutDismissed(file: SuggestedFile): SuggestedFile {
  let dismissed: Dismissal[];
  try {
    dismissed = file.functions.length > 0 ? dismissedIn(file) : [];
  } catch (error) {
    if (error instanceof ProblemError) return { ...file, notices: [...file.notices, error.message] };
    throw error;
  }
  // A key holds the parameters' types. They tell overloads apart, and otherwise may change.
  const isOverloaded = (name: string) =>
    file.outline.functions.filter((each) => each.qualifiedName === name).length > 1;
  const keyNow = ({ key, expression, function: name }: Dismissal) => {
    const own = file.functions.find(({ target }) => target.qualifiedName === name)?.suggestions ?? [];
    const [only, other] = own.filter(({ report }) => report.expression === expression);
    return only && !other && !isOverloaded(name) ? only.report.key : key;
  };
  const keys = new Set(dismissed.map(keyNow));
  const functions = file.functions
    .map((each) => ({ ...each, suggestions: each.suggestions.filter(({ report }) => !keys.has(report.key)) }))
    .filter(({ suggestions }) => suggestions.length > 0);
  return { ...file, functions };
}

export async function dismissOracle(request: DismissalRequest): Promise<void> {
  const subject = subjectOf(request);
  const { key, expression } = request;
  const file = storedName(subject);
  await new ProjectStore(subject.workspace, dismissalFormat).update(({ dismissed }) => ({
    dismissed: [
      ...dismissed.filter((each) => each.file !== file || each.key !== key),
      { file, function: request.function, expression, key },
    ],
  }));
}

/** Takes back one dismissal, or with no key all those of the file. Gives their number. */
export async function restoreOracles(request: RestoreRequest): Promise<number> {
  const subject = subjectOf(request);
  const isMeant = ({ file, key }: Dismissal) => file === storedName(subject) && key === (request.key ?? key);
  const count = dismissedIn(subject).filter(isMeant).length;
  if (count === 0) return 0;
  const store = new ProjectStore(subject.workspace, dismissalFormat);
  await store.update(({ dismissed }) => ({ dismissed: dismissed.filter((each) => !isMeant(each)) }));
  return count;
}

export function subjectOf(request: FileRequest): Subject {
  const path = canonicalPath(request.file, request.cwd);
  return { path, workspace: new Workspace(request, languageOf(path)?.projectOf(dirname(path)) ?? dirname(path)) };
}
