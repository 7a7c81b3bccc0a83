import { checkChanges } from '../features/changes/check-changes';
import type { CheckOptions } from '../features/changes/check-request';
import type { CloneEditRequest } from '../features/clones/clone-requests';
import { type EditOptions, editClones } from '../features/clones/editing/edit-clones';
import type { CloneEdit } from '../reports/clone-edits';

/** Works out an edit to clones, and gives it the verdict that any other refactoring would get. */
export function editAndCompare(
  request: CloneEditRequest,
  options: Omit<EditOptions, 'compare'> & Omit<CheckOptions, 'model'>,
): Promise<CloneEdit> {
  const { cwd, overrides, fallbacks, seed } = request;
  const compare: EditOptions['compare'] = (edited, texts) => {
    const baseline = { kind: 'project', texts, isRestAsNow: true, label: 'the code as it is' } as const;
    const unsaved = { ...request.unsaved, ...edited };
    return checkChanges(
      {
        cwd,
        overrides,
        fallbacks,
        seed,
        unsaved,
        paths: Object.keys(edited),
        baseline,
        isComplete: true,
        includeTests: true,
      },
      options,
    );
  };
  return editClones(request, { ...options, compare });
}
