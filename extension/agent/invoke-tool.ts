import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { toolNameSchema } from '../../engine/agent/tools';
import { isInside } from '../../engine/workspace/paths';
import { advised } from '../advice/advice';
import type { Services } from '../services';
import { pathOf } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';

/** The little that the editor must know of a call. The engine checks the rest. */
const callSchema = z
  .object({
    file: z.string(),
    at: z.string(),
    a: z.string(),
    members: z.array(z.string()),
    paths: z.array(z.string()),
    verify: z.boolean(),
    behaviour: z.boolean(),
  })
  .partial()
  .catch({});

/** Throws where the question cannot be answered, since the editor passes an error's message on to the model. */
export async function invokeTool(
  { engine, sandbox }: Services,
  toolName: string,
  input: unknown,
  token: vscode.CancellationToken,
): Promise<vscode.LanguageModelToolResult> {
  const name = toolNameSchema.parse(toolName);
  const { file, at, a, members, paths, verify, behaviour } = callSchema.parse(input);
  const onlyReads =
    (name === 'inquest_find_clones' && !behaviour) ||
    name === 'inquest_explain_clones' ||
    (name === 'inquest_suggest_assertions' && !verify);
  if (!onlyReads && !vscode.workspace.isTrusted) {
    throw new Error('This workspace is not trusted, so Inquest runs none of its code. Ask the user to trust it.');
  }
  const folder = folderFor(file ?? (at ?? a ?? members?.[0])?.replace(/:\d+(-\d+)?$/, '') ?? paths?.[0]);
  if (!folder) throw new Error('No folder is open, and the tools work only inside one. Ask the user to open a folder.');
  const controller = new AbortController();
  const listener = token.onCancellationRequested(() => controller.abort());
  const request = { name, input, workspace: await workspaceRequest(pathOf(folder), folder) };
  const outcome = await engine.run('agentTool', request, {
    signal: controller.signal,
    deadlineSeconds: vscode.workspace.getConfiguration('inquest').get('deadlineSeconds', 1800),
    allowWithoutSandbox: () => sandbox.allow(),
  });
  listener.dispose();
  if (outcome.kind === 'cancelled') throw new vscode.CancellationError();
  const refusal = (cure: string) => new Error(advised({ cure }, { cwd: pathOf(folder) }).part.cure);
  if (outcome.kind === 'stopped') throw refusal(`${outcome.problem.cause} ${outcome.problem.cure}`);
  if (outcome.report.isError) throw refusal(outcome.report.text);
  const where = vscode.workspace.workspaceFolders?.length === 1 ? '' : `Paths count from ${pathOf(folder)}.\n`;
  return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(where + outcome.report.text)]);
}

/** Of several folders, the one that holds the path; failing that, the one that the user is working in. */
function folderFor(path: string | undefined): vscode.Uri | undefined {
  const active = vscode.window.activeTextEditor?.document.uri;
  const current = active && vscode.workspace.getWorkspaceFolder(active);
  const folders = [...(current ? [current] : []), ...(vscode.workspace.workspaceFolders ?? [])].map(({ uri }) => uri);
  const holds = (folder: vscode.Uri) => {
    const full = resolve(pathOf(folder), path?.replace(/::.*/s, '') ?? '');
    return isInside(full, pathOf(folder)) && existsSync(full);
  };
  return folders.find(holds) ?? folders[0];
}
