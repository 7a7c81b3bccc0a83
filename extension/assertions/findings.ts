import * as vscode from 'vscode';
import type { Location } from '../../engine/reports/common';
import type { FunctionOracles, OracleReport } from '../../engine/reports/oracles';
import { fileUri, folderOf } from '../workspace/documents';
import { contradiction } from './wording';

interface Checked {
  text: string;
  byKey: Map<string, { oracle: OracleReport; owner: FunctionOracles }>;
}

/** What running has shown of each open document's assertions. It counts only while the text reads as it did then. */
export class Findings implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly checked = new WeakMap<vscode.TextDocument, Checked>();
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('inquest-assertions');
  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    this.diagnostics,
    vscode.workspace.onDidChangeTextDocument(({ document }) => this.checked.has(document) && this.draw(document)),
    vscode.workspace.onDidCloseTextDocument((document) => this.checked.delete(document) && this.draw(document)),
  );

  of(document: vscode.TextDocument, key: string): OracleReport | undefined {
    return this.current(document)?.byKey.get(key)?.oracle;
  }

  /** `text` is what was checked. */
  record(document: vscode.TextDocument, text: string, functions: FunctionOracles[]): void {
    const earlier = this.checked.get(document);
    const byKey = new Map(earlier?.text === text ? earlier.byKey : []);
    for (const owner of functions) for (const oracle of owner.oracles) byKey.set(oracle.key, { oracle, owner });
    this.checked.set(document, { text, byKey });
    this.draw(document);
    this.changes.fire();
  }

  forget(document: vscode.TextDocument, key: string): void {
    this.checked.get(document)?.byKey.delete(key);
    this.draw(document);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private current(document: vscode.TextDocument): Checked | undefined {
    const checked = this.checked.get(document);
    return checked?.text === document.getText() ? checked : undefined;
  }

  private draw(document: vscode.TextDocument): void {
    const found = [...(this.current(document)?.byKey.values() ?? [])];
    const violated = found.filter(({ oracle }) => oracle.status === 'violated');
    this.diagnostics.set(
      document.uri,
      violated.map(({ oracle, owner }) => warning(document, oracle, owner)),
    );
  }
}

/** It underlines the sentence, or the function's first line where the sentence is inherited. */
function warning(document: vscode.TextDocument, oracle: OracleReport, owner: FunctionOracles): vscode.Diagnostic {
  const { sentenceLocation: sentence, inheritedFrom } = oracle;
  const isInherited = inheritedFrom !== undefined || sentence.file !== owner.location.file;
  const range = textRange(document, isInherited ? { ...owner.location, endLine: owner.location.startLine } : sentence);
  const diagnostic = new vscode.Diagnostic(range, contradiction(owner.name, oracle), vscode.DiagnosticSeverity.Warning);
  diagnostic.source = 'Inquest';
  if (isInherited) {
    const uri = fileUri(folderOf(document.uri), sentence.file);
    const place = new vscode.Location(uri, new vscode.Position(sentence.startLine - 1, 0));
    diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(place, 'The inherited documentation')];
  }
  return diagnostic;
}

function textRange(document: vscode.TextDocument, { startLine, endLine }: Location): vscode.Range {
  const lineAt = (line: number) => document.lineAt(Math.min(line, document.lineCount) - 1);
  const first = lineAt(startLine);
  const start = new vscode.Position(first.lineNumber, first.firstNonWhitespaceCharacterIndex);
  return new vscode.Range(start, lineAt(endLine).range.end);
}
