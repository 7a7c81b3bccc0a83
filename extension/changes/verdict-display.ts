import * as vscode from 'vscode';
import type { FunctionVerdict } from '../../engine/reports/check';
import { placedName } from '../../engine/reports/witness-wording';
import { getsVerdict } from '../capabilities';
import { type Standing, statusOf } from './status-wording';
import type { Verdicts } from './verdicts';

/** The status item for the active file and, during a refactoring, a diagnostic for each changed function. */
export function displayVerdicts(verdicts: Verdicts): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('verdict', vscode.StatusBarAlignment.Left);
  item.name = 'Inquest Verdict';
  item.command = 'inquest.checkChanges';
  const diagnostics = vscode.languages.createDiagnosticCollection('inquest');

  const drawItem = () => {
    const document = vscode.window.activeTextEditor?.document;
    const status = document && getsVerdict(document) && statusOf(verdicts.standingOf(document), verdicts.refactoring);
    if (!status) return item.hide();
    item.text = `$(${status.warns ? 'warning' : status.icon}) ${status.text}`;
    item.tooltip = new vscode.MarkdownString().appendText(`Inquest\n${status.detail}`);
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
    diagnostics,
    verdicts.onDidChange(draw),
    vscode.window.onDidChangeActiveTextEditor(drawItem),
  );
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
    const message = `The behaviour of ${placedName(each, own)} changed: ${reason}${inputs && `, with ${inputs}`}.`;
    return Object.assign(new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity.Warning), {
      source: 'Inquest',
    });
  });
}
