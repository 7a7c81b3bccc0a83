import { resolve } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { LineEdit } from '../../engine/reports/common';
import { basisOf } from '../../engine/workspace/line-edits';
import { portablePath } from '../../engine/workspace/paths';
import { currentText, placeCursor } from '../workspace/documents';
import { beforeOwnEdit } from '../workspace/freshness';
import type { OfferedEdits } from '../workspace/offered-edits';
import { unwrittenFiles } from '../workspace/workspace-request';

const storageKey = 'addedTests';
const mostRemembered = 200;
const storedSchema = z.array(z.object({ id: z.string(), path: z.string(), names: z.array(z.string()) })).catch([]);

export interface OfferedTests {
  edit: LineEdit;
  createsFile: boolean;
  names: string[];
}

/**
 * Adds tests, and remembers what each stands for. The engine knows a test that it would write word for word. But once a
 * test is there, its calls are recorded too, so that a second search may well end in another test of the same thing.
 */
export class AddedTests {
  constructor(private readonly memory: vscode.Memento) {}

  /** Goes to the tests that were added for this, and gives their files. None if they have been taken out since. */
  async reveal(cwd: string, about: unknown): Promise<string[]> {
    const own = this.stored.filter(({ id }) => id === idOf(about));
    const [first] = own;
    if (!first || !own.every(({ path, names }) => names.every((name) => holds(currentText(path), name)))) return [];
    const uri = vscode.Uri.file(first.path).with({ scheme: first.path in unwrittenFiles() ? 'untitled' : 'file' });
    const editor = await vscode.window.showTextDocument(uri);
    placeCursor(editor, editor.document.positionAt(editor.document.getText().indexOf(first.names[0] ?? '')));
    return own.map(({ path }) => portablePath(cwd, path));
  }

  /** Gives the files that took their tests. */
  async add(edits: OfferedEdits, about: unknown, offered: OfferedTests[]): Promise<string[]> {
    const [id, added] = [idOf(about), [] as z.infer<typeof storedSchema>];
    for (const { edit, createsFile, names } of offered) {
      const path = resolve(edits.cwd, edit.location.file);
      const takeAsRead = beforeOwnEdit(path);
      if (!(await edits.apply(edit, createsFile))) continue;
      takeAsRead();
      added.push({ id, path, names });
    }
    const others = this.stored.filter((each) => each.id !== id);
    await this.memory.update(storageKey, [...others, ...added].slice(-mostRemembered));
    return added.map(({ path }) => portablePath(edits.cwd, path));
  }

  private get stored() {
    return storedSchema.parse(this.memory.get(storageKey));
  }
}

/** Not as the start of a longer name. */
const holds = (text = '', name: string): boolean =>
  text
    .split(name)
    .slice(1)
    .some((rest) => !/^[\w ]/.test(rest));

const idOf = (about: unknown): string => basisOf(JSON.stringify(about));
