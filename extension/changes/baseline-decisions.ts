import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { FunctionVerdict } from '../../engine/reports/check';
import { plural } from '../../engine/reports/view-wording';
import { placedName } from '../../engine/reports/witness-wording';
import { canonicalPath, portablePath } from '../../engine/workspace/paths';
import { warnOf } from '../advice/advice';
import type { Services } from '../services';
import { currentText, folderOf, pathOf, warn } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';
import type { Accepted, StoredBaselines } from './baseline-store';
import { baselineFor } from './baselines';

type Change = Partial<Omit<StoredBaselines, 'version'>>;

/** Every change to what the code is compared with comes here, so that each can be taken back. */
export async function decideBaseline(
  { verdicts, decisions }: Services,
  summary: string,
  change: Change,
): Promise<void> {
  const { choice, refactoring, accepted, setAside, finished } = verdicts.store.state;
  await verdicts.changeBaseline(change);
  const undo = () => verdicts.changeBaseline({ choice, refactoring, accepted, setAside, finished }).then(() => true);
  decisions.record({ summary, topic: 'baseline', undo });
}

/** Ends the refactoring, if there is one, and keeps it for review. */
export const finishing = ({ refactoring, accepted, setAside = {} }: StoredBaselines): Change =>
  refactoring
    ? { refactoring: undefined, accepted: setAside, setAside: undefined, finished: { refactoring, accepted } }
    : {};

/** A function's verdict, and where it was reached. */
export interface Judged {
  verdict: FunctionVerdict;
  cwd: string;
  /** The file that was checked, with the text that the user saw judged. */
  seen?: { path: string; text: string };
}

let accepting: Promise<unknown> = Promise.resolve();

/** Takes these functions, as they are now, into the baseline. Clicks take turns, since each builds on the last. */
export function accept(services: Services, all: Judged[]): Promise<void> {
  const turn = accepting.then(() => takeIn(services, all));
  accepting = turn.catch(() => {});
  return turn;
}

async function takeIn(services: Services, all: Judged[]): Promise<void> {
  const { engine, verdicts } = services;
  const accepted: Accepted = { ...verdicts.store.state.accepted };
  let hasTaken = false;
  for (const { verdict, cwd, seen } of all) {
    const store = { state: { ...verdicts.store.state, accepted } };
    const textOf = (path: string) => (path === seen?.path ? seen.text : currentText(path));
    const against = (path: string) => baselineFor(path, textOf(path) ?? '', store, verdicts.checker.saves, cwd, textOf);
    const own = seen?.path ?? resolve(cwd, verdict.location.file);
    const workspace = await workspaceRequest(cwd, vscode.Uri.file(own));
    const { baseline, accepted: counting = {} } = await against(own);
    const unsaved = { ...workspace.unsaved, ...(seen && { [seen.path]: seen.text }) };
    const request = { ...workspace, unsaved, file: verdict.location.file, function: verdict.name, baseline };
    const outcome = await engine.run('acceptChange', request, { deadlineSeconds: 600 });
    if (outcome.kind === 'stopped') warnOf(outcome.problem, { cwd }, 'Nothing was accepted. ');
    if (outcome.kind !== 'done') return;
    for (const [canonical, text] of Object.entries(outcome.report)) {
      // The editor knows a file by the folder's own spelling, links and all.
      const path = canonical === canonicalPath(own) ? own : resolve(cwd, portablePath(canonicalPath(cwd), canonical));
      const functions = [...new Set([...(counting[path]?.functions ?? []), verdict.name])];
      hasTaken = true;
      accepted[path] = { base: (await against(path)).base, text, functions };
    }
  }
  const isRepeat = all.every(({ verdict }) =>
    Object.values(accepted).some(({ functions }) => functions?.includes(verdict.name)),
  );
  if (isRepeat && isDeepStrictEqual(accepted, verdicts.store.state.accepted)) return;
  const [only, other] = all;
  const what = other ? plural(all.length, 'change') : `the change to ${only?.verdict.name}`;
  if (hasTaken) await decideBaseline(services, `Accepted ${what}.`, { accepted });
  else warn('The baseline has no place for this change. Commit it, or choose a new checkpoint as the baseline.');
}

/** Takes back all that was accepted in one file. */
export function unaccept(services: Services, cwd: string, file: string): Promise<void> {
  const { [resolve(cwd, file)]: _, ...accepted } = services.verdicts.store.state.accepted;
  return decideBaseline(services, `Took back what was accepted in ${file}.`, { accepted });
}

/** The status item accepts every change that the active file's verdict shows, and a quick fix names one. */
export async function acceptChanges(services: Services, name: unknown): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const checked = document && services.verdicts.checkedOf(document);
  const isMeant = (each: FunctionVerdict) =>
    each.verdict === 'changed' &&
    (typeof name !== 'string' || placedName(each, checked?.report.files[0]?.file) === name);
  const meant = checked?.report.functions.filter(isMeant) ?? [];
  if (!document || !checked || meant.length === 0) return warn('No change of behaviour is known here. Check it first.');
  const seen = { path: pathOf(document.uri), text: checked.text };
  await accept(
    services,
    meant.map((verdict) => ({ verdict, cwd: folderOf(document.uri), seen })),
  );
}

/** For the view. */
export const listAccepted = (cwd: string, accepted: Accepted = {}): { file: string; name?: string }[] =>
  Object.entries(accepted).map(([path, { functions }]) => ({
    file: portablePath(cwd, path),
    name: functions?.join(', '),
  }));
