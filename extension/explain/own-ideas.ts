import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { EvaluationReport } from '../../engine/reports/trials';
import type { ShownPatch } from '../../engine/reports/view-messages';
import { normaliseText } from '../../engine/workspace/decode';
import { unifiedDiff } from '../../engine/workspace/line-edits';
import { isInside, portablePath } from '../../engine/workspace/paths';
import { readText } from '../../engine/workspace/workspace';
import { getsVerdict } from '../capabilities';
import { Anchors } from '../clones/anchors';
import type { Services } from '../services';
import { shorten } from '../view/shorten';
import { askForCode } from '../workspace/ask-for-code';
import { currentText, folderOf, pathOf, warn } from '../workspace/documents';
import { OfferedEdits } from '../workspace/offered-edits';
import { unsavedTexts } from '../workspace/workspace-request';
import { AskedTest, latestFailure } from './asked-test';

/** The test that was last explained in this folder, or else those that the active file leads to. */
function testToTry(): AskedTest | undefined {
  const { document, selection } = vscode.window.activeTextEditor ?? {};
  const latest = latestFailure();
  if (!document || !selection || !getsVerdict(document)) return latest;
  const isElsewhere = vscode.workspace.getWorkspaceFolder(document.uri) && folderOf(document.uri) !== latest?.cwd;
  return latest && !isElsewhere ? latest : new AskedTest({ uri: document.uri, line: selection.active.line + 1 });
}

/** Gives an expression's value each time that the failing test gets to the cursor's line. */
export async function evaluate({ engine, presenter, sandbox }: Services): Promise<void> {
  const [editor, asked] = [vscode.window.activeTextEditor, testToTry()];
  if (!editor || !asked || !getsVerdict(editor.document))
    return warn('Put the cursor on a line that the failing test gets to, and evaluate there.');
  const { document, selection } = editor;
  const { cwd } = asked;
  const place = { file: portablePath(cwd, pathOf(document.uri)), line: selection.start.line + 1 };
  const anchors = new Anchors(cwd);
  const expression = await askForCode(
    'Evaluate in the Failing Test',
    `An expression, to be evaluated just before line ${place.line} of ${basename(place.file)}.`,
    selection.isSingleLine ? document.getText(selection) : '',
  );
  if (!expression) return;
  await presenter.show<EvaluationReport>({
    title: expression,
    cwd,
    subject: asked.uri,
    runsCode: true,
    keepsFocus: true,
    async run(options) {
      const request = { ...(await asked.request()), at: anchors.follow(place), expression };
      return engine.run('evaluate', request, { ...options, allowWithoutSandbox: () => sandbox.allow() });
    },
    marks({ location, values }) {
      if (!location || values.length === 0) return [];
      const seen = values.map(({ value, error }) => value ?? `raises ${error}`).join(', ');
      const hover = `Observed by Inquest just before this line:\n${expression} = ${seen}`;
      const text = shorten(`${expression} = ${seen}`, 80);
      return [{ kind: 'observed', file: location.file, line: location.startLine, text, hover }];
    },
  });
}

interface PatchSource extends vscode.QuickPickItem {
  /** Gives nothing if the user backs out. `read` is called again by Run Again. */
  choose(cwd: string): Promise<{ read(): string; isInEditor?: boolean } | undefined>;
}

const unsavedIn = (cwd: string) =>
  Object.entries(unsavedTexts()).filter(([path]) => isInside(path, cwd) || folderOf(vscode.Uri.file(path)) === cwd);

const sources: PatchSource[] = [
  {
    label: 'My unsaved edits',
    detail: 'What they fix and break, against the saved files',
    choose: async (cwd) => ({
      isInEditor: true,
      read() {
        const diffs = unsavedIn(cwd).map(([path, text]) =>
          unifiedDiff(portablePath(cwd, path), readText(path) ?? '', normaliseText(text)),
        );
        if (diffs.length === 0) throw new Error('No file has unsaved edits. Make the edit, and do not save it.');
        return diffs.join('');
      },
    }),
  },
  {
    label: 'The diff on the clipboard',
    async choose() {
      const text = await vscode.env.clipboard.readText();
      return { read: () => text };
    },
  },
  {
    label: 'A diff in a file…',
    async choose(cwd) {
      const [file] = (await vscode.window.showOpenDialog({ defaultUri: vscode.Uri.file(cwd) })) ?? [];
      return file && { read: () => currentText(pathOf(file)) ?? '' };
    },
  },
];

/** Says which tests a patch fixes and which it breaks. */
export async function tryPatch({ engine, presenter, sandbox, baselineDocuments }: Services): Promise<void> {
  const asked = testToTry();
  if (!asked) return warn('Explain a failing test first, or put the cursor in one.');
  const { cwd } = asked;
  const picked = await vscode.window.showQuickPick(sources, { title: 'Try a Patch on the Failing Test' });
  const source = await picked?.choose(cwd);
  if (!picked || !source) return;
  let offered = new OfferedEdits(cwd);
  await presenter.show<ShownPatch>({
    title: picked.label.replace('…', ''),
    cwd,
    subject: asked.uri,
    runsCode: true,
    async run(options) {
      offered = new OfferedEdits(cwd);
      const request = { ...(await asked.request()), patch: source.read() };
      if (source.isInEditor) for (const [path] of unsavedIn(cwd)) delete request.unsaved?.[path];
      const outcome = await engine.run('tryPatch', request, { ...options, allowWithoutSandbox: () => sandbox.allow() });
      if (outcome.kind !== 'done') return outcome;
      const edits = source.isInEditor ? undefined : outcome.report.edits;
      for (const edit of edits ?? []) offered.keep(edit);
      return { kind: 'done', report: { ...outcome.report, edits } };
    },
    async act({ name }, { edits }) {
      if (name === 'apply' && edits) await offered.applyAll(edits);
      if (name === 'diff' && edits) await baselineDocuments.preview(offered, edits);
    },
  });
}
