import { expect, it } from 'vitest';
import { checkClaims } from '../../../../../engine/features/faults/investigation/check-claims';
import { mergeExplanations } from '../../../../../engine/features/faults/investigation/merge-explanations';
import { cartInquiry, discount } from './cart-inquiry';

const check = (text: string) => checkClaims(text, [discount], cartInquiry());

it.each([
  ['Here `count` is 12, so it fails.', '`count` is 12', 'contradicted', 'count = 10'],
  ['It is called with `count=3`.', 'count=3', 'contradicted', 'count = 10'],
  ['`bulk_discount` returns `0.1` instead of 0.', '`bulk_discount` returns `0.1`', 'contradicted', 'returned 0'],
  ['The slip is on line 33 of `bulk_discount`.', 'line 33', 'contradicted', 'lines 10 to 13'],
  ['It returns early on line 12.', 'line 12', 'contradicted', 'did not run'],
  ['See line 13: `if count > 10:`.', 'line 13', 'contradicted', 'on line 11'],
  ['The line `return 0.1` is executed.', 'return 0.1', 'contradicted', 'did not run line 12'],
  ['The condition `count < 5` is too strict.', 'count < 5', 'unsupported', 'not in the test'],
  ['The slip is at cart.py:99.', 'cart.py:99', 'unsupported', 'Line 99'],
  ['It calls `apply_coupon` twice.', 'apply_coupon', 'unsupported', 'apply_coupon'],
  ['Then Cart.checkout() fails.', 'Cart.checkout', 'unsupported', 'checkout'],
])('doubts %j', async (text, cited, status, reason) => {
  const doubts = (await check(text)).filter((claim) => claim.status !== 'holds');
  expect(doubts.map((claim) => [text.slice(claim.start, claim.end), claim.status, claim.reason])).toEqual([
    [cited, status, expect.stringContaining(reason)],
  ]);
});

it.each([
  ['`count` is 10.', 'value'],
  ['`Cart.total()` returns 50.0, not 45.', 'value'],
  ['Look at line 11 (`count > 10`).', 'line'],
  ['The condition `count>10` is too strict.', 'line'],
  ['The `total` method in `Cart` returns 50.', 'value'],
  ['It fails on line 6.', 'line'],
  ['It reads `self.prices`.', 'name'],
])('bears out %j', async (text, kind) => {
  expect(await check(text)).toMatchObject([{ kind, status: 'holds' }]);
});

it.each([
  'If `count` is 11, `bulk_discount` returns 0.1.',
  '`bulk_discount` returns 0.1 when there are more items.',
  '`bulk_discount(11)` returns 0.1.',
  'The test expects that `Cart.total` returns 45.',
  'In `total`, `amount` is 0 at first, and later `amount` is 25.',
  '`count` is 1 too few.',
  'Line 12 never runs.',
  'Line 12 returns the discount but is skipped.',
  'It needs the condition `count >= 10`.',
  'The comparison `10 > 10` is false.',
  'Use the condition `count >= 10`.',
  'The condition `count >= 10` makes the test pass.',
  'Line 10 runs first.',
  'It should call `math.is_close` or a new `round_price` helper.',
  'A `ValueError` from `sorted` or `__eq__` is ruled out, as `try_edit` showed.',
  'Try this:\n```python\nmin_count = 9  # line 77, `new_name`\n```',
])('makes no accusation of %j', async (text) => {
  expect((await check(text)).filter(({ status }) => status !== 'holds')).toEqual([]);
});

it('keeps the sound one of two like explanations, and a different one apart', async () => {
  const texts = [
    'The boundary in `bulk_discount` excludes it, as `count` is 12.',
    'The boundary in `bulk_discount` excludes it, as `count` is 10.',
    'Prices are summed before tax.',
  ];
  const explanations = await Promise.all(
    texts.map(async (text) => ({ candidateIds: ['a'], explanation: { text, claims: await check(text), runs: 1 } })),
  );
  expect(mergeExplanations(explanations, new Map()).map(({ explanation: { text, runs } }) => [text, runs])).toEqual([
    [texts[1], 2],
    [texts[2], 1],
  ]);
});
