import * as vscode from 'vscode';

export async function openManual(context: vscode.ExtensionContext): Promise<void> {
  const page = vscode.Uri.joinPath(context.extensionUri, 'docs', 'getting-started.md');
  await vscode.commands.executeCommand('markdown.showPreview', page);
}
