import * as vscode from 'vscode';
import type { LabelRequest } from '../../engine/features/clones/labels/label-requests';
import type { SegmentValue } from '../../engine/reports/clones';
import type { Location } from '../../engine/reports/common';
import { portablePath } from '../../engine/workspace/paths';
import { advised } from '../advice/advice';
import type { Services } from '../services';
import { pathOf, warn, withoutLinks } from '../workspace/documents';
import { examinedPair } from './pair-task';
import { chooseFolder } from './places';
import { saveDecision, takeBack } from './save-decision';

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
  const said = say(pair.cwd);
  const { cwd } = pair;
  const saved = await saveDecision(services, 'labelClones', cwd, (base) => ({ ...base, ...pair.places, ...said }));
  if (!saved) return;
  const { receipt } = saved;
  if (!receipt) return void vscode.window.setStatusBarMessage(`$(check) ${saved.summary}`, 5000);
  const undo = async () => {
    const isUndone = await takeBack(services, cwd, [receipt]);
    if (isUndone) await examinedPair()?.relabelled();
    return isUndone;
  };
  if (examinedPair() === pair) await pair.relabelled();
  services.decisions.record({ summary: summaryOf(said), topic: 'clones', undo });
}

function summaryOf({ clone, selections }: Said): string {
  if (clone === null || selections?.some(({ value }) => value === null)) return 'Removed your label.';
  if (selections) return 'Labelled the selection.';
  return `Labelled as ${clone ? 'clones' : 'not clones, so scans leave the pair out'}.`;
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
      title: 'Import Clone Labels',
      defaultUri: vscode.Uri.file(cwd),
      canSelectMany: true,
      filters: { Labels: ['json'] },
    }));
  if (!cwd || !picked) return;
  const saved = await saveDecision(services, 'importCloneLabels', cwd, (base) => ({
    ...base,
    paths: picked.map(pathOf),
  }));
  if (!saved) return;
  void services.presenter.followDecision('clones');
  for (const { cause, cure } of advised(saved.warnings, { cwd }).part) services.log.warn(`${cause} ${cure}`);
  const rest =
    saved.warnings.length > 0 ? ' Some could not be placed; see the Inquest channel of the Output panel.' : '';
  void vscode.window.showInformationMessage(withoutLinks(saved.summary + rest));
}
