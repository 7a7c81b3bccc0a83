import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { getsVerdict } from '../capabilities';
import type { Services } from '../services';
import { folderOf, openFiles, pathOf, warn, withoutLinks } from '../workspace/documents';
import type { BaselineChoice, Checkpoint } from './baseline-store';
import { revisionOf } from './repository';

const untrusted = 'This workspace is not trusted, so Inquest compares none of its code. Trust it first.';

export async function startRefactoring(services: Services): Promise<void> {
  if (!vscode.workspace.isTrusted) return warn(untrusted);
  await services.verdicts.changeBaseline({ refactoring: await checkpoint(services), accepted: {} });
}

export async function finishRefactoring({ verdicts }: Services): Promise<void> {
  if (verdicts.refactoring) await verdicts.changeBaseline({ refactoring: undefined, accepted: {} });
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
      choose: () => askForRef(current.kind === 'ref' ? current.ref : ''),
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
  if (choice) await verdicts.changeBaseline({ choice, refactoring: undefined, accepted: {} });
}

async function askForRef(value: string): Promise<BaselineChoice | undefined> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folders = active?.scheme === 'file' ? [dirname(pathOf(active))] : rootPaths();
  const cwd = active?.scheme === 'file' ? folderOf(active) : undefined;
  const ref = await vscode.window.showInputBox({
    title: 'Choose Baseline',
    prompt: 'A branch, tag or commit, such as main or HEAD~2.',
    value,
    async validateInput(text) {
      const found = await Promise.allSettled(folders.map((folder) => revisionOf(folder, text.trim(), cwd)));
      if (found.some((each) => each.status === 'fulfilled' && each.value)) return undefined;
      const failure = found.find((each) => each.status === 'rejected');
      return failure ? withoutLinks(String(failure.reason.message)) : 'Git knows no commit by that name here.';
    },
  });
  return ref === undefined ? undefined : { kind: 'ref', ref: ref.trim() };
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

const rootPaths = () => vscode.workspace.workspaceFolders?.map(({ uri }) => pathOf(uri)) ?? [];
