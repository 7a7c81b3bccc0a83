import * as vscode from 'vscode';

const key = 'allowWithoutSandbox';

/** Asks once a workspace whether edited code and invented values may run on a system with no OS sandbox. */
export class SandboxConsent {
  constructor(private readonly memory: vscode.Memento) {}

  /** Undefined until the user has decided. */
  get answer(): boolean | undefined {
    const remembered = this.memory.get<unknown>(key);
    return typeof remembered === 'boolean' ? remembered : undefined;
  }

  async allow(): Promise<boolean> {
    if (this.answer !== undefined) return this.answer;
    const allow = 'Allow in This Workspace';
    const answer = await vscode.window.showWarningMessage(
      'Run code without a sandbox?',
      {
        modal: true,
        detail:
          'Inquest runs your code on invented values, also when you save, and your tests on small edits. This system ' +
          'has no sandbox for that. Guards in the runtime refuse outside writes and connections, and native code that ' +
          'could make them is not run. If you decline, a failing test still gets its ranking.',
      },
      allow,
      'Never in This Workspace',
    );
    // Closing the dialog declines for this run only.
    if (answer !== undefined) await this.memory.update(key, answer === allow);
    return answer === allow;
  }

  async forget(): Promise<void> {
    await this.memory.update(key, undefined);
  }
}
