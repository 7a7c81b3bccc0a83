import * as vscode from 'vscode';
import type { Location } from '../../engine/reports/common';
import type { FunctionOracles, OracleReport } from '../../engine/reports/oracles';
import type { Outcome } from '../worker/engine-client';
import { fileUri, folderOf, pathOf } from '../workspace/documents';
import { Freshness } from '../workspace/freshness';
import { contradiction } from './wording';

interface Checked {
  freshness: Freshness;
  byKey: Map<string, { oracle: OracleReport; owner: FunctionOracles }>;
}

/** What running has shown of each open document's assertions. It counts only while all that it rests on is as it was. */
export class Findings implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly checked = new Map<vscode.TextDocument, Checked>();
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('inquest-assertions');
  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    this.diagnostics,
    vscode.workspace.onDidCloseTextDocument((document) => this.checked.has(document) && this.set(document, undefined)),
  );

  of(document: vscode.TextDocument, key: string): OracleReport | undefined {
    return this.current(document)?.byKey.get(key)?.oracle;
  }

  /** Makes a check, and keeps what it finds. */
  async record<Report extends { functions: FunctionOracles[] }>(
    document: vscode.TextDocument,
    check: () => Promise<Outcome<Report>>,
  ): Promise<Outcome<Report>> {
    let wasCurrent = true;
    const freshness = new Freshness({ cwd: folderOf(document.uri), subject: document.uri }, 'project', () => {
      const isCurrent = freshness.stale.length === 0;
      if (isCurrent !== wasCurrent) this.draw(document);
      wasCurrent = isCurrent;
    });
    freshness.cite([pathOf(document.uri)]);
    const outcome = await check();
    if (outcome.kind !== 'done' || document.isClosed) {
      freshness.dispose();
      return outcome;
    }
    freshness.end();
    const byKey = new Map(this.current(document)?.byKey);
    for (const owner of outcome.report.functions)
      for (const oracle of owner.oracles) byKey.set(oracle.key, { oracle, owner });
    this.set(document, { freshness, byKey });
    return outcome;
  }

  forget(document: vscode.TextDocument, key: string): void {
    this.checked.get(document)?.byKey.delete(key);
    this.draw(document);
  }

  dispose(): void {
    for (const { freshness } of this.checked.values()) freshness.dispose();
    this.subscriptions.dispose();
  }

  private set(document: vscode.TextDocument, checked: Checked | undefined): void {
    this.checked.get(document)?.freshness.dispose();
    if (checked) this.checked.set(document, checked);
    else this.checked.delete(document);
    this.draw(document);
  }

  private current(document: vscode.TextDocument): Checked | undefined {
    const checked = this.checked.get(document);
    return checked?.freshness.stale.length === 0 ? checked : undefined;
  }

  private draw(document: vscode.TextDocument): void {
    const found = [...(this.current(document)?.byKey.values() ?? [])];
    const violated = found.filter(({ oracle }) => oracle.status === 'violated');
    this.diagnostics.set(
      document.uri,
      violated.map(({ oracle, owner }) => warning(document, oracle, owner)),
    );
    this.changes.fire();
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
