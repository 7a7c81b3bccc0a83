import { createHook } from 'node:async_hooks';
import { expect, it, onTestFinished } from 'vitest';
import { show } from '../../../../../probes/node/testing/recording/values';

it("shows a promise by its state, without Node's counters", () => {
  const hook = createHook({ init() {} }).enable();
  onTestFinished(() => void hook.disable());
  expect([show(new Promise(() => {})), show(Promise.resolve({ n: 1 }))]).toEqual([
    'Promise { <pending> }',
    'Promise { { n: 1 } }',
  ]);
});
