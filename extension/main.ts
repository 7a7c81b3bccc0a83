import * as vscode from 'vscode';
import { activationEvents, contributes } from '../package.json';
import type { Inquest } from './inquest';

let inquest: Promise<Inquest> | undefined;

/** Only registers names. Everything else is a bundle of its own, loaded on first use. */
export function activate(context: vscode.ExtensionContext): void {
  const load = () => {
    inquest ??= import('./inquest').then(({ startInquest }) => startInquest(context));
    return inquest;
  };
  context.subscriptions.push(
    // Some menus pass a second argument, which is internal to the editor.
    ...contributes.commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (argument: unknown) => (await load()).run(command, argument)),
    ),
    vscode.window.registerWebviewViewProvider(
      'inquest.view',
      { resolveWebviewView: async (view) => (await load()).attach(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
  );
  void vscode.commands.executeCommand('setContext', 'inquest.languages', supportedLanguages());
}

export async function deactivate(): Promise<void> {
  await (await inquest)?.stop();
}

/** The manifest's `onLanguage` events are the one list of languages. The menus read it through a context key. */
function supportedLanguages(): string[] {
  return activationEvents.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);
}
