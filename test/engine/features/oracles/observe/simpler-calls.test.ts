import { expect, test } from 'vitest';
import { madeCall } from '../../../../../engine/experiments/assertions/made-call';
import { simplerCalls } from '../../../../../engine/experiments/observed/simpler-calls';
import { runPlan } from '../../../../../engine/experiments/plans';
import { observationSchema } from '../../../../../engine/languages/observations';

test('a call is tried without the setters of one of its objects', () => {
  const [set, leftAlone] = ['set', 'left alone'].map((type) => ({ kind: 'instance', type }));
  const observation = observationSchema.parse({
    outcome: 'returned',
    completed: [],
    failed: [],
    choices: [{ key: 'owner?properties', slot: 'choice', value: set, line: 0, options: [set, leftAlone] }],
    details: {
      injected: [],
      computed: [],
      events: [],
      notices: [],
      output: '',
      errorOutput: '',
      constructed: { owner: ['new Owner()', 'owner.setCity("a")'] },
    },
  });
  const plans = simplerCalls(madeCall({ plan: runPlan({ seed: 0 }), observation }, new Map()));
  expect(plans.map(({ to }) => to.values['owner?properties'])).toContainEqual(leftAlone);
});
