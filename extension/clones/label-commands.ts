import * as vscode from 'vscode';
import type { LabelRequest } from '../../engine/features/clones/labels/label-requests';
import type { SegmentValue } from '../../engine/reports/clones';
import type { Location } from '../../engine/reports/common';
import { portablePath } from '../../engine/workspace/paths';
import type { Services } from '../services';
import { pathOf, warn, withoutLinks } from '../workspace/documents';
import { examinedPair } from './pair-task';
import { chooseFolder } from './places';
import { saveDecision } from './save-decision';

type Said = Pick<LabelRequest, 'clone' | 'selections'>;

/** `null` takes the user's label back. A bare cursor stands for its line. */
export const labelSelection = (value: SegmentValue | null) => (services: Services) =>
  label(services, (cwd) => {
    const { document, selections = [] } = vscode.window.activeTextEditor ?? {};
    const file = document ? portablePath(cwd, pathOf(document.uri)) : '';
    return { selections: selections.map((selection) => ({ location: locationOf(file, selection), value })) };
  });

export const labelVerdict = (clone: boolean | null) => (services: Services) => label(services, () => ({ clone }));

async function label(services: Services, say: (cwd: string) => Said): Promise<void> {
  const pair = examinedPair();
  if (!pair) return warn('A label belongs to a pair. Choose "Compare This Function With…" first.');
  const what = { ...pair.places, ...say(pair.cwd) };
  const saved = await saveDecision(services, 'labelClones', pair.cwd, (base) => ({ ...base, ...what }));
  if (!saved) return;
  vscode.window.setStatusBarMessage(`$(check) ${saved.summary}`, 5000);
  if (saved.outcome === 'saved' && examinedPair() === pair) await pair.relabelled();
}

function locationOf(file: string, { start, end, isEmpty }: vscode.Selection): Location {
  const lines = { file, startLine: start.line + 1, endLine: end.line + 1 };
  return isEmpty ? lines : { ...lines, startColumn: start.character + 1, endColumn: end.character + 1 };
}

export async function importLabels(services: Services): Promise<void> {
  const cwd = await chooseFolder();
  const picked =
    cwd &&
    (await vscode.window.showOpenDialog({
      ...{ title: 'Import Clone Labels', defaultUri: vscode.Uri.file(cwd) },
      ...{ canSelectMany: true, filters: { Labels: ['json'] } },
    }));
  if (!cwd || !picked) return;
  const saved = await saveDecision(services, 'importCloneLabels', cwd, (base) => ({
    ...base,
    paths: picked.map(pathOf),
  }));
  if (!saved) return;
  for (const { cause, cure } of saved.warnings) services.log.warn(`${cause} ${cure}`);
  const rest =
    saved.warnings.length > 0 ? ' Some could not be placed; see the Inquest channel of the Output panel.' : '';
  void vscode.window.showInformationMessage(withoutLinks(saved.summary + rest));
}
