import * as vscode from 'vscode';
import { activationEvents, contributes } from '../package.json';
import type { Inquest } from './inquest';

let inquest: Promise<Inquest> | undefined;

/** Only registers names. Everything else is a bundle of its own, loaded once activation is over. */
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
    ...contributes.languageModelTools.map(({ name }) =>
      vscode.lm.registerTool(name, { invoke: async ({ input }, token) => (await load()).invoke(name, input, token) }),
    ),
    vscode.window.registerWebviewViewProvider(
      'inquest.view',
      { resolveWebviewView: async (view) => (await load()).attach(view) },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
  );
  const languages = activationEvents.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);
  void vscode.commands.executeCommand('setContext', 'inquest.languages', languages);
  // The verdict has to see saves that come before any command.
  setTimeout(() => void load());
}

export async function deactivate(): Promise<void> {
  await (await inquest)?.stop();
}
