import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { type ViewMessage, type ViewState, viewMessageSchema } from '../../engine/reports/view-messages';

export type ReportMessage = Extract<ViewMessage, { type: 'open' | 'act' | 'remedy' }>;

/** The extension's end of the webview: it holds the state, and sends it again whenever the page is loaded anew. */
export class SideView implements vscode.Disposable {
  private readonly reportMessages = new vscode.EventEmitter<ReportMessage>();
  readonly onReportMessage = this.reportMessages.event;
  private view: vscode.WebviewView | undefined;
  private state: ViewState = {};

  constructor(
    private readonly extension: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  attach(view: vscode.WebviewView): void {
    this.view = view;
    const dist = vscode.Uri.joinPath(this.extension, 'dist');
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    view.webview.onDidReceiveMessage((raw: unknown) => {
      const message = viewMessageSchema.safeParse(raw);
      if (message.success) void this.receive(message.data);
      else this.log.warn(`The side view sent a message that could not be read: ${message.error.message}`);
    });
    view.onDidDispose(() => {
      if (this.view === view) this.view = undefined;
    });
    view.webview.html = page(view.webview, dist);
  }

  /** By default it takes the keyboard focus too, so that Tab leads straight into the report. */
  async reveal(preserveFocus = false): Promise<void> {
    await vscode.commands.executeCommand('inquest.view.focus', { preserveFocus });
  }

  update(change: ViewState): void {
    this.state = { ...this.state, ...change };
    void this.view?.webview.postMessage(this.state);
  }

  dispose(): void {
    this.reportMessages.dispose();
  }

  private async receive(message: ViewMessage): Promise<void> {
    if (message.type === 'ready') this.update({});
    else if (message.type === 'command') await vscode.commands.executeCommand(message.command);
    else if (message.type === 'copy') {
      await vscode.env.clipboard.writeText(message.text);
      vscode.window.setStatusBarMessage('$(copy) Copied', 3000);
    } else this.reportMessages.fire(message);
  }
}

function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomBytes(16).toString('hex');
  const source = webview.cspSource;
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src ${source}; font-src ${source}; script-src 'nonce-${nonce}'">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Inquest</title>
    <link rel="stylesheet" href="${asset('view-style.css')}">
  </head>
  <body><script nonce="${nonce}" src="${asset('view.js')}"></script></body>
</html>`;
}
