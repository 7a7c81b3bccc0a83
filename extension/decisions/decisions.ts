import * as vscode from 'vscode';
import { warn } from '../workspace/documents';

/** What a decision bears on. A report on that is made again. */
export type Topic = 'clones' | 'assertions' | 'baseline';

/** Something that the user settled and that is no edit, so the editor's own Undo cannot take it back. */
export interface Decision {
  /** One short sentence. */
  summary: string;
  topic: Topic;
  /** Says whether it worked, and tells the user if it did not. */
  undo(): Promise<boolean>;
}

/** The decisions of this window, which can be taken back from the latest on. */
export class Decisions implements vscode.Disposable {
  private readonly made: Decision[] = [];
  private isUndoing = false;
  private readonly changes = new vscode.EventEmitter<{ decision: Decision; isUndone: boolean }>();
  readonly onDidChange = this.changes.event;

  record(decision: Decision): void {
    this.made.push(decision);
    this.announce(decision, false);
  }

  async undo(): Promise<void> {
    // The link stays in sight while its decision is taken back, and a second click must not reach the one before.
    if (this.isUndoing) return;
    const decision = this.made.pop();
    if (!decision) return warn('Nothing has been dismissed, labelled or accepted in this window.');
    this.isUndoing = true;
    try {
      if (await decision.undo()) this.announce(decision, true);
    } finally {
      this.isUndoing = false;
    }
  }

  dispose(): void {
    this.changes.dispose();
  }

  private announce(decision: Decision, isUndone: boolean): void {
    vscode.window.setStatusBarMessage(`${isUndone ? '$(discard) Undone:' : '$(check)'} ${decision.summary}`, 5000);
    this.changes.fire({ decision, isUndone });
  }
}
