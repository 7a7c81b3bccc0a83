import { writeFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';

class EventEmitter<T> {
  private readonly listeners = new Set<(value: T) => void>();

  event = (listener: (value: T) => void) => {
    this.listeners.add(listener);
    return { dispose: () => this.listeners.delete(listener) };
  };

  fire(value: T): void {
    for (const listener of this.listeners) listener(value);
  }

  dispose(): void {
    this.listeners.clear();
  }
}

const saves = new EventEmitter<object>();
const never = new EventEmitter().event;
const visibleTextEditors: { document: object }[] = [];
const textDocuments: object[] = [];
const file = (path: string) => ({ scheme: 'file', fsPath: path, path });

/** The little of the editor that the scheduler of checks uses. The real one cannot be made to save at a chosen stage. */
export const editor = {
  EventEmitter,
  Uri: { file },
  RelativePattern: class {},
  Disposable: {
    from: (...parts: { dispose(): void }[]) => ({ dispose: () => parts.map((part) => part.dispose()) }),
  },
  commands: { executeCommand: () => {} },
  window: { visibleTextEditors, onDidChangeVisibleTextEditors: never, onDidChangeWindowState: never },
  workspace: {
    isTrusted: true,
    textDocuments,
    getWorkspaceFolder: () => undefined,
    getConfiguration: () => ({ get: (_: string, fallback: unknown) => fallback }),
    createFileSystemWatcher: () => ({ onDidChange: never, onDidCreate: never, onDidDelete: never, dispose() {} }),
    onDidOpenTextDocument: never,
    onDidCloseTextDocument: never,
    onDidChangeTextDocument: never,
    onWillSaveTextDocument: never,
    onDidChangeConfiguration: never,
    onDidSaveTextDocument: saves.event,
  },
};

export function showDocument(path: string) {
  let text = '';
  const document = {
    uri: file(path),
    languageId: 'python',
    isDirty: false,
    getText: () => text,
    save(typed: string) {
      text = typed;
      writeFileSync(path, text);
      saves.fire(document);
    },
  };
  visibleTextEditors.push({ document });
  textDocuments.push(document);
  onTestFinished(() => {
    visibleTextEditors.length = 0;
    textDocuments.length = 0;
  });
  return document;
}
