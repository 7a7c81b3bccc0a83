import { expect, it } from 'vitest';
import { planEdit } from '../../../../../engine/features/faults/investigation/plan-edit';
import { discount, total } from './cart-inquiry';

const loop = '        for price in self.prices[1:]:\n            amount += price';
const guarded = '            if price:\n                amount += price';

it.each([
  ['part of a line', 'amount=0', 'amount = 1', 31, '        amount = 1'],
  ['a numbered line', '31*         amount = 0', '31*         amount = 1', 31, '        amount = 1'],
  [
    'no indentation',
    'for price in self.prices:\n    amount += price',
    'for price in self.prices[1:]:\n    amount += price',
    32,
    loop,
  ],
  [
    'indentation from the second line on',
    'for price in self.prices:\n            amount += price',
    loop.trimStart(),
    32,
    loop,
  ],
  ['full indentation in a fence', '```python\n            amount += price\n```', guarded, 33, guarded],
  ['a new block', 'amount += price', 'if price:\n    amount += price', 33, guarded],
  ["a new block at the file's depth", 'amount += price', guarded.trimStart(), 33, guarded],
  ['an added line', 'amount = 0', 'amount = 0\nseen = 0', 31, '        amount = 0\n        seen = 0'],
  [
    'a line that leaves the block',
    '    amount += price',
    '    amount += price\namount += 1',
    33,
    '            amount += price\n        amount += 1',
  ],
  ['a deletion', 'amount = 0', '', 31, ''],
])('plans an edit given as %s', (_, oldText, newText, startLine, after) => {
  expect(planEdit(total, oldText, newText)).toMatchObject({ edit: { location: { startLine }, after } });
});

it('prefers a whole line to the start of another', () => {
  expect(planEdit(discount, 'return 0', 'return 1')).toEqual({
    kind: 'planned',
    edit: {
      location: { file: 'shop/cart.py', startLine: 13, endLine: 13 },
      before: '    return 0',
      after: '    return 1',
    },
  });
});

it.each([
  ['self.prices', 'x', 'lines 32, 34'],
  ['mount', 'x', 'does not occur'],
  [' ', 'x', 'empty'],
  ['amount = 0', 'amount = 0', 'nothing would change'],
])('rejects %j to %j', (oldText, newText, reason) => {
  expect(planEdit(total, oldText, newText)).toEqual({ kind: 'rejected', reason: expect.stringContaining(reason) });
});
