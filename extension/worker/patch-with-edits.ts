import { existsSync } from 'node:fs';
import { tryAndCompare } from '../../engine/agent/try-and-compare';
import { TestProject } from '../../engine/features/faults/evidence/test-project';
import type { PatchRequest } from '../../engine/features/faults/explain-request';
import type { TrialOptions } from '../../engine/features/faults/trials/standing-case';
import type { ShownPatch } from '../../engine/reports/view-messages';
import { editBetween } from '../../engine/workspace/line-edits';
import { patchedTexts } from '../../engine/workspace/patches';

/** A patch that passes comes with its edits, unless it creates a file. */
export async function patchWithEdits(request: PatchRequest, options: TrialOptions): Promise<ShownPatch> {
  const report = await tryAndCompare(request, options);
  if (report.outcome !== 'fixes') return report;
  const { workspace } = TestProject.locate(request);
  const texts = [...patchedTexts(workspace, request.patch)];
  if (!texts.every(([path]) => existsSync(path))) return report;
  const edits = texts.map(([path, text]) => editBetween(workspace.relative(path), workspace.read(path) ?? '', text));
  return { ...report, edits };
}
