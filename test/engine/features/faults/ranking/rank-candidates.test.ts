import { expect, test } from 'vitest';
import type { Candidate, FailingTest } from '../../../../../engine/features/faults/case-file';
import { rankCandidates } from '../../../../../engine/features/faults/ranking/rank-candidates';
import { splitTestName } from '../../../../../engine/features/faults/ranking/word-features';
import { candidate, failingTest } from './make-case';

const shop = ['add_item', 'apply_discount', 'round_price', 'ship_order'].map((name, i) =>
  candidate(`shop.cart.${name}(value)`, {}, 10 * i + 1),
);
const vague = failingTest('test_one', ['assert run() == 1']);
const rank = (failing: FailingTest, candidates: Candidate[] = shop) =>
  rankCandidates({ failingTests: [failing], candidates });
const withScores = (scores: number[]) => shop.map((each, i) => ({ ...each, ochiai: scores[i] ?? 0 }));

test('with no spectrum, the function that the test is named after comes first', () => {
  const ranked = rank(failingTest('test_discounts', ['add_item(1)', 'assert apply_discount(2) == 1']));
  expect(ranked[0]?.candidate.name).toBe('apply_discount');
  expect(ranked[0]?.signals).toMatchObject({ testNameWords: ['discount'], namedByFailingLine: true });
  expect(ranked.find((each) => each.candidate.name === 'add_item')?.signals).toMatchObject({
    namedByTest: true,
    namedByFailingLine: false,
  });
  expect(ranked.reduce((sum, { probability }) => sum + probability, 0)).toBeCloseTo(1);
});

test('the innermost candidate on the stack comes first, whatever library frames lie inside it', () => {
  const [first, second] = rank(
    failingTest(
      'test_one',
      ['run()'],
      [
        { file: '/usr/lib/decimal.py', line: 2, name: 'quantize' },
        { file: '/project/shop/cart.py', line: 22, name: 'round_price' },
        { file: 'cart.py', line: 32, name: 'ship_order' },
      ],
    ),
  );
  expect([first?.candidate.name, first?.signals.stack]).toEqual(['round_price', { position: 0, line: 22 }]);
  expect([second?.candidate.name, second?.signals.stack]).toEqual(['ship_order', { position: 1, line: 32 }]);
});

test('a frame in a nested function belongs to that function alone', () => {
  const outer = candidate('shop.cart.parse(text)', {
    source: 'def parse(text):\n  def flush():\n    boom()\n  flush()',
  });
  const inner = candidate('shop.cart.parse.flush()', { source: '  def flush():\n    boom()' }, 2);
  const failing = failingTest('test_one', ['run()'], [{ file: 'shop/cart.py', line: 3, name: 'flush' }]);
  const onStack = rank(failing, [inner, outer]).filter(({ signals }) => signals.stack);
  expect(onStack.map((each) => each.candidate.name)).toEqual(['parse.flush']);
});

test('the order of the spectrum counts, and its scale does not', () => {
  const logits = (scores: number[]) => rank(vague, withScores(scores)).map((each) => [each.candidate.name, each.logit]);
  expect(logits([0.2, 0.3, 0.2, 0.9])[0]?.[0]).toBe('ship_order');
  expect(logits([0.001, 0.002, 0.001, 0.004])).toEqual(logits([0.2, 0.3, 0.2, 0.9]));
});

test('ties fall in source order, whatever the ids and the order given', () => {
  const shuffled = shop.toReversed().map((each, i) => ({ ...each, id: `c${i}` }));
  expect(rank(vague, shuffled).map((each) => each.candidate.name)).toEqual(shop.map(({ name }) => name));
});

test('a case may have no candidates or no tests', () => {
  expect(rank(vague, [])).toEqual([]);
  const probabilities = rankCandidates({ failingTests: [], candidates: shop }).map(({ probability }) => probability);
  expect(probabilities).toEqual([0.25, 0.25, 0.25, 0.25]);
});

test.each([
  ['tests/test_all.py::TestCart::test_total[a::b-1.5]', 'test_total', 'test_all TestCart'],
  ['tests.test_all.TestCart.test_total', 'test_total', 'test_all TestCart'],
  ['shop.CartTest::testTotal', 'testTotal', 'test_all CartTest'],
  ['Cart > adds 1.5 kg', 'adds 1.5 kg', 'test_all Cart'],
])('the title of %s is %s', (name, title, suite) => {
  expect(splitTestName({ ...vague, name })).toEqual({ title, suite });
});
