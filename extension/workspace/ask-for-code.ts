import * as vscode from 'vscode';
import { withoutLinks } from './documents';

/** A line of the user's own code. Undefined if they back out. */
export async function askForCode(title: string, prompt: string, value = ''): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    title,
    prompt: withoutLinks(prompt),
    value,
    validateInput: (text) => (text.trim() ? undefined : 'Type something, or press Escape.'),
  });
  return typed?.trim();
}
