import { cp } from 'node:fs/promises';
import * as vscode from 'vscode';
import { version } from '../../package.json';
import { fileUri, openLocation, pathOf, warn } from '../workspace/documents';

const examples = [
  { id: 'explain', label: 'A failing test', file: 'python-unittest/tests/test_slots.py', line: 28 },
  { id: 'run', label: 'Incomplete code', file: 'python-fragments/orders.py', line: 16 },
  { id: 'check', label: 'A function to refactor', file: 'python-refactoring/retries_before.py', line: 6 },
  { id: 'assertions', label: 'Documented functions', file: 'assertions/python/loans.py', line: 1 },
  { id: 'observe', label: 'Functions with no docs', file: 'observed/python/shipping.py', line: 1 },
  { id: 'clones', label: 'Clones', file: 'clones/billing/invoices.py', line: 8, twin: 'clones/billing/quotes.py' },
  { id: 'merge', label: 'Copies to merge', file: 'python-merge/fees.py', line: 4 },
];

/** Opens a copy, since the user will edit it and the extension's own folder may be read-only. Their edits are kept. */
export async function openExample(context: vscode.ExtensionContext, id: unknown): Promise<void> {
  const example =
    examples.find((each) => each.id === id) ?? (await vscode.window.showQuickPick(examples, { title: 'Open Example' }));
  if (!example) return;
  const folder = pathOf(vscode.Uri.joinPath(context.globalStorageUri, `examples-${version}`));
  try {
    await cp(context.asAbsolutePath('examples'), folder, { recursive: true, force: false });
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    return warn(`The examples could not be copied (${cause}). Check that ${folder} can be written.`);
  }
  // Outside the workspace, clones are looked for among the open files.
  if (example.twin) await vscode.window.showTextDocument(fileUri(folder, example.twin), { preview: false });
  await openLocation(folder, { file: example.file, startLine: example.line, endLine: example.line });
}
