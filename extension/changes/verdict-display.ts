import * as vscode from 'vscode';
import type { FunctionVerdict } from '../../engine/reports/check';
import { placedName } from '../../engine/reports/witness-wording';
import { advised } from '../advice/advice';
import { capabilities, getsVerdict } from '../capabilities';
import { folderOf } from '../workspace/documents';
import { type Standing, statusOf } from './status-wording';
import type { Verdicts } from './verdicts';

/** The active file's verdict with a way to accept it and, during a refactoring, a warning for each changed function. */
export function displayVerdicts(verdicts: Verdicts): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('verdict', vscode.StatusBarAlignment.Left, 0.2);
  item.name = 'Inquest Verdict';
  item.command = 'inquest.checkChanges';
  const accept = vscode.window.createStatusBarItem('accept', vscode.StatusBarAlignment.Left, 0.1);
  accept.name = 'Inquest: Accept Changes';
  accept.command = 'inquest.acceptChanges';
  accept.text = '$(check) Accept';
  accept.tooltip = 'The change was made on purpose. Later edits are compared with this version.';
  accept.accessibilityInformation = { label: 'Inquest: accept the changes', role: 'button' };
  const diagnostics = vscode.languages.createDiagnosticCollection('inquest');

  const drawItem = () => {
    const document = vscode.window.activeTextEditor?.document;
    if (document && verdicts.checkedOf(document)?.report.verdict === 'changed') accept.show();
    else accept.hide();
    if (!document || !getsVerdict(document)) return item.hide();
    const status = statusOf(verdicts.standingOf(document), verdicts.refactoring);
    if (!status) return item.hide();
    const { cure: detail } = advised(
      { cure: status.detail },
      { cwd: folderOf(document.uri), subject: document.uri },
    ).part;
    item.text = `$(${status.warns ? 'warning' : status.icon}) ${status.text}`;
    item.tooltip = new vscode.MarkdownString().appendText(`Inquest\n${detail}`);
    item.accessibilityInformation = { label: `Inquest: ${status.text}`, role: 'button' };
    item.backgroundColor = status.warns ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  };
  const draw = (document: vscode.TextDocument) => {
    const wanted = verdicts.refactoring && !document.isClosed;
    diagnostics.set(document.uri, wanted ? warnings(document, verdicts.standingOf(document)) : undefined);
    drawItem();
  };
  drawItem();
  return vscode.Disposable.from(
    item,
    accept,
    diagnostics,
    vscode.languages.registerCodeActionsProvider(
      capabilities.map(({ id: language }) => ({ language, scheme: 'file' })),
      { provideCodeActions: (_document, _range, context) => context.diagnostics.flatMap(acceptAction) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    verdicts.onDidChange(draw),
    vscode.window.onDidChangeActiveTextEditor(drawItem),
  );
}

const opening = 'The behaviour of ';

function acceptAction(diagnostic: vscode.Diagnostic): vscode.CodeAction[] {
  const name =
    diagnostic.source === 'Inquest' && new RegExp(`^${opening}(.+?) changed: `).exec(diagnostic.message)?.[1];
  if (!name) return [];
  const action = new vscode.CodeAction(`Accept the change to ${name}`, vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnostic];
  action.command = { title: action.title, command: 'inquest.acceptChanges', arguments: [name] };
  return [action];
}

function warnings(document: vscode.TextDocument, standing: Standing): vscode.Diagnostic[] {
  if (standing.kind !== 'done') return [];
  const own = standing.report.files[0]?.file;
  // What shows in another file is marked at the name that leads there.
  const lineOfUse = ({ uses = [], name }: FunctionVerdict) => {
    const word = (uses.find(({ file }) => file === own)?.name ?? name).split(/[. ]/).at(-1) ?? '';
    return document.positionAt(document.getText().indexOf(word)).line + 1;
  };
  return standing.report.functions.flatMap((each) => {
    const { witness, reason, location } = each;
    if (!witness) return [];
    const line = location.file === own ? (each.line ?? location.startLine) : lineOfUse(each);
    const text = document.lineAt(Math.min(line, document.lineCount) - 1);
    const range = text.range.with(new vscode.Position(text.lineNumber, text.firstNonWhitespaceCharacterIndex));
    const inputs = witness.inputs
      .slice(0, 4)
      .map((input) => `${input.name} = ${input.value}`)
      .join(', ');
    const message = `${opening}${placedName(each, own)} changed: ${reason}${inputs && `, with ${inputs}`}.`;
    return Object.assign(new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity.Warning), {
      source: 'Inquest',
    });
  });
}
