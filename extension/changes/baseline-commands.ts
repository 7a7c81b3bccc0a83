import * as vscode from 'vscode';
import { getsVerdict } from '../capabilities';
import type { Services } from '../services';
import { openFiles, pathOf, rootPaths, warn, withoutLinks } from '../workspace/documents';
import { askForRef } from './ask-for-ref';
import { decideBaseline, finishing } from './baseline-decisions';
import type { BaselineChoice, Checkpoint } from './baseline-store';
import { reviewRefactoring } from './refactoring-task';

const untrusted = 'This workspace is not trusted, so Inquest compares none of its code. Trust it first.';

export async function startRefactoring(services: Services): Promise<void> {
  if (!vscode.workspace.isTrusted) return warn(untrusted);
  const { verdicts } = services;
  if (verdicts.refactoring) {
    const [review, restart] = ['Review It', 'Start Over'];
    const detail = 'Starting over sets a new checkpoint. What has changed so far would no longer be checked.';
    const options = { modal: true, detail };
    const answer = await vscode.window.showWarningMessage('A refactoring is under way.', options, review, restart);
    if (answer !== restart) return answer ? reviewRefactoring(services) : undefined;
  }
  const refactoring = await checkpoint(services);
  const { accepted, setAside } = verdicts.store.state;
  const change = { refactoring, accepted: {}, setAside: verdicts.refactoring ? setAside : accepted };
  await decideBaseline(services, 'A refactoring has begun.', change);
}

export async function chooseBaseline(services: Services): Promise<void> {
  if (!vscode.workspace.isTrusted) return warn(untrusted);
  const { verdicts } = services;
  const { choice: current } = verdicts.store.state;
  const now = current.kind === 'ref' && current.ref !== 'HEAD' ? 'other' : current.kind;
  const options: { id: typeof now; label: string; detail: string; choose(): Promise<BaselineChoice | undefined> }[] = [
    {
      id: 'ref',
      label: 'HEAD',
      detail: 'The latest commit, or the last save where there is none',
      choose: async () => ({ kind: 'ref', ref: 'HEAD' }),
    },
    {
      id: 'other',
      label: 'A branch, tag or commit',
      detail: 'Any ref of the active file’s repository',
      async choose() {
        const active = vscode.window.activeTextEditor?.document.uri;
        const ref = await askForRef('Choose Baseline', current.kind === 'ref' ? current.ref : '', active);
        return ref === undefined ? undefined : { kind: 'ref', ref };
      },
    },
    {
      id: 'last-save',
      label: 'The last save',
      detail: 'Each save is compared with the one before it',
      choose: async () => ({ kind: 'last-save' }),
    },
    {
      id: 'checkpoint',
      label: 'A checkpoint',
      detail: 'The files as they read now',
      choose: async () => ({ kind: 'checkpoint', checkpoint: await checkpoint(services) }),
    },
  ];
  const picked = await vscode.window.showQuickPick(
    options.map((option) => ({ ...option, description: option.id === now && !verdicts.refactoring ? 'current' : '' })),
    {
      title: 'Choose Baseline',
      placeHolder: verdicts.refactoring ? 'Choosing finishes the refactoring' : 'Compare with',
    },
  );
  const choice = await picked?.choose();
  if (!choice) return;
  await decideBaseline(services, 'Chose a baseline.', { ...finishing(verdicts.store.state), choice, accepted: {} });
}

async function checkpoint({ engine }: Services): Promise<Checkpoint> {
  const buffers = openFiles()
    .filter(getsVerdict)
    .map((document) => [pathOf(document.uri), document.getText()]);
  const outcome = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Setting a checkpoint' },
    () => engine.run('checkpoint', rootPaths(), { deadlineSeconds: 120 }),
  );
  if (outcome.kind !== 'done') {
    const { cause = '', cure = '' } = outcome.kind === 'stopped' ? outcome.problem : {};
    throw new Error(withoutLinks(`No checkpoint was set. ${cause} ${cure}`));
  }
  return { ...outcome.report, texts: { ...outcome.report.texts, ...Object.fromEntries(buffers) } };
}
