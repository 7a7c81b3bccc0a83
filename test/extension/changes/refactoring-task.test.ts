import { expect, test, vi } from 'vitest';
import { BaselineStore } from '../../../extension/changes/baseline-store';
import { finishRefactoring } from '../../../extension/changes/refactoring-task';

vi.mock('vscode', () => ({ workspace: {} }));
vi.mock('../../../extension/changes/verdict-actions', () => ({}));
vi.mock('../../../extension/changes/whole-change', async (original) => ({
  ...(await original<object>()),
  checkWhole: async () => ({ kind: 'done', report: [] }),
}));

const checkpoint = () => ({ commits: {}, texts: {} });

async function askToFinish(state) {
  const store = new BaselineStore(undefined, () => {});
  await store.update(state);
  const show = vi.fn();
  await finishRefactoring({
    verdicts: { store, changeBaseline: (change) => store.update(change) },
    presenter: { show, isCurrent: true },
    decisions: { record() {} },
  });
  return { store, run: async () => (await show.mock.calls[0][0].run({})).report.whole };
}

test('a refactoring with nothing to decide is finished', async () => {
  const { run } = await askToFinish({ refactoring: checkpoint() });
  expect(await run()).toBe('finished');
});

test('the open summary does not finish a refactoring that was started over', async () => {
  const { store, run } = await askToFinish({ refactoring: checkpoint() });
  await store.update({ refactoring: checkpoint() });
  expect(await run()).toBe('open');
});

test('nor one that was resumed', async () => {
  const finished = { refactoring: checkpoint(), accepted: {} };
  const { store, run } = await askToFinish({ finished });
  expect(await run()).toBe('finished');
  await store.update({ ...finished, finished: undefined });
  expect(await run()).toBe('open');
});
