import * as vscode from 'vscode';
import { capabilities } from '../capabilities';
import { shorten } from '../view/shorten';
import type { Hints } from './assertion-hints';
import type { Findings } from './findings';
import { callLensTitle, functionLensTitle } from './wording';

const setting = 'inquest.assertions.codeLens';
const observeSetting = 'inquest.assertions.observeLens';
const actionKind = vscode.CodeActionKind.QuickFix;

/** A lens above each function with something to suggest and, in a test, a lens and code actions on each call of one. */
export function offerAssertions(hints: Hints, findings: Findings): vscode.Disposable {
  const documents = capabilities.flatMap(({ id, hasContracts }) =>
    hasContracts ? { scheme: 'file', language: id } : [],
  );
  const changes = new vscode.EventEmitter<void>();

  const lenses: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: changes.event,
    async provideCodeLenses(document) {
      const found = wantsLenses(document) ? await hints.of(document) : undefined;
      if (!found) return [];
      const lens = (line: number, title: string, command: string) =>
        new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), {
          title,
          command,
          arguments: [{ uri: document.uri, line }],
        });
      const violated = (key: string) => findings.of(document, key)?.status === 'violated';
      return [
        ...found.functions.map(({ line, keys }) =>
          lens(line, functionLensTitle(keys.length, keys.filter(violated).length), 'inquest.suggestAssertions'),
        ),
        ...(wantsLenses(document, observeSetting) ? found.observable : []).map(({ startLine }) =>
          lens(startLine, 'Observe assertions', 'inquest.observeFunction'),
        ),
        ...found.calls.map((call) => lens(call.location.startLine, callLensTitle(call), 'inquest.assertOnCall')),
      ];
    },
  };

  const actions: vscode.CodeActionProvider = {
    async provideCodeActions(document, { start }, { triggerKind }) {
      // With the lenses off, nothing is read unless the user asks.
      if (!wantsLenses(document) && triggerKind !== vscode.CodeActionTriggerKind.Invoke) return [];
      const line = start.line + 1;
      const calls = (await hints.of(document))?.calls ?? [];
      return calls
        .filter(({ location }) => location.startLine <= line && line <= location.endLine)
        .map((call) => {
          // No statement is named here, as none has been run yet.
          const title = `Add an assertion on ${shorten(call.function, 100)}…`;
          const command = { title, command: 'inquest.assertOnCall', arguments: [{ uri: document.uri, line }] };
          return Object.assign(new vscode.CodeAction(title, actionKind), { command });
        });
    },
  };

  return vscode.Disposable.from(
    changes,
    hints.onDidChange(() => changes.fire()),
    findings.onDidChange(() => changes.fire()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('inquest.assertions') && changes.fire(),
    ),
    vscode.languages.registerCodeLensProvider(documents, lenses),
    vscode.languages.registerCodeActionsProvider(documents, actions, { providedCodeActionKinds: [actionKind] }),
  );
}

const wantsLenses = (document: vscode.TextDocument, key = setting) =>
  vscode.workspace.getConfiguration(undefined, document).get(key, true);
