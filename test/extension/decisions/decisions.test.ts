import { expect, test, vi } from 'vitest';
import { Decisions } from '../../../extension/decisions/decisions';

vi.mock('vscode', () => ({
  EventEmitter: class {
    fire() {}
  },
  window: { setStatusBarMessage() {} },
}));

test('a double click on Undo takes back one decision', async () => {
  const [decisions, undone] = [new Decisions(), []];
  for (const summary of ['first', 'second'])
    decisions.record({ summary, topic: 'clones', undo: async () => undone.push(summary) > 0 });
  await Promise.all([decisions.undo(), decisions.undo()]);
  expect(undone).toEqual(['second']);
  await decisions.undo();
  expect(undone).toEqual(['second', 'first']);
});
