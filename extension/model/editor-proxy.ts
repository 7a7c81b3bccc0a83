import * as vscode from 'vscode';
import { type ProxySettings, proxySettingsSchema } from '../../engine/model/proxy';

/** The editor applies its proxy only inside its own process. A workspace's value never counts: it would get the code. */
export function editorProxy(): ProxySettings | undefined {
  const setting = (name: string) => vscode.workspace.getConfiguration('http').inspect(name)?.globalValue || undefined;
  if (setting('proxySupport') === 'off') return undefined;
  const given = { url: setting('proxy'), exceptions: setting('noProxy'), authorization: setting('proxyAuthorization') };
  return proxySettingsSchema.safeParse(given).data;
}
