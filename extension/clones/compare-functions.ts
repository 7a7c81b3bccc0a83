import * as vscode from 'vscode';
import type { Place } from '../../engine/features/clones/clone-requests';
import { warnOf } from '../advice/advice';
import type { Services } from '../services';
import { pathOf } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';
import { examinePair } from './pair-task';
import { isSource, placeOf, type Target, targetOf } from './places';

/** Compares the function at the cursor with any other. */
export async function compareFunctions(services: Services, argument: unknown): Promise<void> {
  const target = targetOf(argument);
  if (!target) return;
  const b = target.b ?? (await pickFunction(services, target, openSources()));
  if (b) await examinePair(services, target.cwd, target.a, b);
}

/** Tabs rather than documents, since a tab that has not been shown yet has none. */
function openSources(): string[] {
  const shown = vscode.window.visibleTextEditors.map(({ document }) => document).filter(isSource);
  const tabs = vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputText ? input : []));
  return [...new Set([...shown, ...tabs].filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => pathOf(uri)))];
}

async function pickFunction(services: Services, target: Target, files: string[]): Promise<Place | undefined> {
  const { cwd, a } = target;
  const request = { ...(await workspaceRequest(cwd, vscode.Uri.file(cwd))), files };
  const outcome = await services.engine.run('listFunctions', request, { deadlineSeconds: 120 });
  if (outcome.kind === 'stopped') warnOf(outcome.problem, { cwd });
  if (outcome.kind !== 'done') return undefined;
  const own = outcome.report.findLast(
    ({ location }) => location.file === a.file && location.startLine <= a.line && a.line <= location.endLine,
  );
  const items = outcome.report
    .filter((each) => each !== own)
    .map((each) => ({
      label: each.name,
      description: `${each.location.file}:${each.location.startLine}`,
      place: placeOf(each),
    }));
  const elsewhere = { label: 'A function in another file…', alwaysShow: true, place: undefined };
  const picked = await vscode.window.showQuickPick([...items, elsewhere], {
    title: `Compare ${own?.name ?? 'This Function'} With`,
    matchOnDescription: true,
  });
  if (picked !== elsewhere) return picked?.place;
  const [file] = (await vscode.window.showOpenDialog({ defaultUri: vscode.Uri.file(cwd) })) ?? [];
  return file && pickFunction(services, target, [pathOf(file)]);
}
