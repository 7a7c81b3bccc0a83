import { homedir } from 'node:os';
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { DoctorReport } from '../../engine/reports/doctor';
import type { Services } from '../services';
import { folderOf, pathOf } from '../workspace/documents';
import { workspaceRequest } from '../workspace/workspace-request';

export async function showDoctor({ engine, presenter }: Services): Promise<void> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const file = active?.scheme === 'file' ? active : undefined;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const cwd = file ? folderOf(file) : folder ? pathOf(folder) : homedir();
  const within = file && dirname(pathOf(file));
  await presenter.show<DoctorReport>({
    title: 'Doctor',
    cwd,
    subject: file,
    // It starts the runtimes that the workspace names.
    runsCode: true,
    run: async (options) => engine.run('doctor', { ...(await workspaceRequest(cwd, file ?? folder)), within }, options),
  });
}
