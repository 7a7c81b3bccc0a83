import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import * as z from 'zod';

/** The part of the Python extension's API that is used here. Its answers are checked, since versions differ. */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource?: vscode.Uri): unknown;
    resolveEnvironment(path: unknown): Promise<unknown>;
  };
}

const environmentSchema = z.object({ executable: z.object({ uri: z.object({ fsPath: z.string() }) }) });
const patienceMilliseconds = 10_000;

/** The interpreter that the user picked in the Python extension, if that is installed and answers. */
export async function activeInterpreter(resource: vscode.Uri | undefined): Promise<string | undefined> {
  const extension = vscode.extensions.getExtension<PythonApi>('ms-python.python');
  // Work in another language must neither start that extension nor wait for it.
  const isInUse = extension?.isActive || vscode.workspace.textDocuments.some((each) => each.languageId === 'python');
  if (!extension || !isInUse) return undefined;
  const ask = async () => {
    const { environments } = await extension.activate();
    // The active path may name an environment's folder rather than its executable.
    const environment = await environments.resolveEnvironment(environments.getActiveEnvironmentPath(resource));
    return environmentSchema.parse(environment).executable.uri.fsPath;
  };
  // The engine has its own ways to find an interpreter, and the report says which one it took.
  return Promise.race([ask().catch(() => undefined), delay(patienceMilliseconds, undefined, { ref: false })]);
}
