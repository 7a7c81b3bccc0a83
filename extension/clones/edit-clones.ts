import * as vscode from 'vscode';
import * as z from 'zod';
import { cloneEditRequestSchema } from '../../engine/features/clones/clone-requests';
import type { CloneEdit } from '../../engine/reports/clone-edits';
import type { Services } from '../services';
import { fileUri } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { workspaceRequest } from '../workspace/workspace-request';
import { Anchors } from './anchors';
import { scannedPaths, targetOf } from './places';

/** Code actions and the list of groups pass one. */
const editTargetSchema = cloneEditRequestSchema
  .pick({ action: true, id: true, members: true })
  .extend({ cwd: z.string() });
export type EditTarget = z.infer<typeof editTargetSchema>;

/** With no argument, it is about the clone at the cursor. */
export const editClones =
  (action: EditTarget['action']) =>
  async (services: Services, argument: unknown): Promise<void> => {
    const given = editTargetSchema.safeParse(argument).data;
    const cursor = given ? undefined : targetOf(undefined);
    const target = given ?? (cursor && { cwd: cursor.cwd, action, members: [cursor.a] });
    if (target) await showEdit(services, target);
  };

/** Shows the diff with its verdict. Apply then makes it in all files, as one step to undo. */
export async function showEdit(
  { presenter, clones, baselineDocuments }: Services,
  { cwd, action, id, members }: EditTarget,
): Promise<void> {
  const asked = new Anchors(cwd);
  let offered = new OfferedEdits(cwd);
  await presenter.show<CloneEdit>({
    title: action === 'merge' ? 'Merge clones' : 'The same edit for the twins',
    cwd,
    subject: members?.[0] && fileUri(cwd, members[0].file),
    runsCode: true,
    async run(options) {
      offered = new OfferedEdits(cwd);
      const base = await workspaceRequest(cwd, members?.[0] ? fileUri(cwd, members[0].file) : vscode.Uri.file(cwd));
      const request = {
        ...base,
        action,
        id,
        members: members?.map((place) => asked.follow(place)),
        paths: scannedPaths(cwd),
      };
      const outcome = await clones.engine.run('editClones', request, options);
      if (outcome.kind === 'done') for (const edit of outcome.report.edits ?? []) offered.keep(edit);
      return outcome;
    },
    async act({ name }, { edits }) {
      if (name === 'apply' && edits) await offered.applyAll(edits);
      if (name === 'diff' && edits) await baselineDocuments.preview(offered, edits);
    },
  });
}
