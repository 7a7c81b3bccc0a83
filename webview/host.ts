import type { Location } from '../engine/reports/common';
import type { ReportAction, TaskState, ViewCommand, ViewMessage } from '../engine/reports/view-messages';

declare function acquireVsCodeApi(): { postMessage(message: ViewMessage): void };

const editor = acquireVsCodeApi();
let revision = 0;
let remedies: TaskState['remedies'] = [];

/** Everything that the view can ask of the extension. */
export const host = {
  /** Later clicks refer to this report. */
  showing(task: TaskState | undefined): void {
    revision = task?.revision ?? 0;
    remedies = task?.remedies ?? [];
  },
  remediesFor: (text: string) => remedies.filter(({ message }) => message === text),
  follow: (remedy: TaskState['remedies'][number]) => editor.postMessage({ type: 'remedy', ...remedy }),
  ready: () => editor.postMessage({ type: 'ready' }),
  run: (command: ViewCommand) => editor.postMessage({ type: 'command', command }),
  copy: (text: string) => editor.postMessage({ type: 'copy', text }),
  open: (location: Location, line: number) => editor.postMessage({ type: 'open', revision, location, line }),
  act: (action: ReportAction) => editor.postMessage({ type: 'act', revision, action }),
};
