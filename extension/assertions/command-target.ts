import * as vscode from 'vscode';
import * as z from 'zod';

const targetSchema = z.object({
  uri: z.custom<vscode.Uri>((value) => value instanceof vscode.Uri),
  line: z.int().positive().optional(),
});

/** A lens or a code action says what it stands on. The palette and the editor's menu mean the active file. */
export function commandTarget(argument: unknown): z.infer<typeof targetSchema> | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return targetSchema.safeParse(argument).data ?? (uri && { uri });
}
