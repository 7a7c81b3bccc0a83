import { describe, expect, it } from 'vitest';
import { readCulprits } from '../../../../../engine/features/faults/investigation/read-culprits';
import { calls, completes, investigator, says } from '../../../../support/scripted-model-server';
import { cartInquiry, investigateWith, total } from './cart-inquiry';

const source = (name: string) => calls('read_source', { function: name });
const finish = [says('The boundary is off by one.'), says('bulk_discount')];

describe('messy tool calls', () => {
  const asObject = { id: '', function: { name: 'read_source', arguments: { function: 'bulk_discount' } } };

  it.each([
    ['a wrong signature', source('shop.pricing.bulk_discount(int, int)'), true, 'Taking that to mean bulk_discount'],
    ['a misspelt name', source('bulkDiscount'), true, 'def bulk_discount'],
    ['an ambiguous name', source('total'), false, 'shop.cart.Cart.total(self)\nshop.cart.Receipt.total(self)'],
    ['an unknown name', source('Cart.checkout'), false, 'shop.cart.Cart.total(self)'],
    ['a path out of the project', source('../../.env'), false, 'The test did not run'],
    ['the test', source('TestCart.test_ten_items()'), false, '<-- fails here'],
    ["the test's class", calls('list_functions', { module: 'tests.test_cart.TestCart' }), false, 'is test code'],
    ['a class in the wrong package', calls('list_functions', { module: 'store.Receipt' }), true, 'Receipt.total'],
    ['a file for a module', calls('list_functions', { module: 'shop/cart.py' }), true, 'bulk_discount'],
    ['an unknown class', calls('list_functions', { module: 'shop.Till' }), false, 'shop.cart.Receipt'],
    ['a renamed argument', calls('read_source', { signature: 'bulk_discount' }), true, 'def bulk_discount'],
    ['a missing argument', calls('try_edit', { function: 'bulk_discount' }), false, '"old_text"'],
    ['JSON cut short', calls('read_source', '{"function": "shop.ca'), false, 'not complete JSON'],
    ['an unknown tool', calls('run shell!'), false, 'Use list_modules'],
    ['noise on a tool name', calls('list_modules)part'), true, 'shop.cart.Cart'],
    ['object arguments with no id', completes({ tool_calls: [asObject, asObject] }), true, 'def bulk_discount'],
    ['a call as bare JSON', says(`Hmm</think>${JSON.stringify(asObject.function)}`), true, 'def bulk_discount'],
    ['a call as markup', says('<function=recent_diff></function>'), true, 'Uncommitted changes'],
  ])('answers %s', async (_, step, ok, part) => {
    const { investigation, requests } = await investigateWith([step, ...finish]);
    expect(requests[1]?.body.messages.at(-1)).toMatchObject({ role: 'tool', content: expect.stringContaining(part) });
    expect([investigation.trail[0]?.ok, investigation.status]).toEqual([ok, 'done']);
  });

  it.each([
    ['repeats itself', source('Cart.total'), 4],
    ['keeps sending broken JSON', calls('read_source', '{"'), 3],
  ])('moves on when a model %s', async (_, step, allowed) => {
    const script = investigator({ steps: Array(10).fill(step), explanation: 'Off by one.', culprits: 'bulk_discount' });
    const { investigation, prompts } = await investigateWith(script);
    expect(prompts[2]).toContain('You have had this answer before');
    expect([investigation.trail.length, investigation.status]).toEqual([allowed, 'done']);
  });
});

describe('messy answers', () => {
  const { candidates } = cartInquiry();

  it.each([
    ['1. **`Cart.total`** - sums wrongly\n2. `bulk_discount(count)`', ['Cart.total', 'bulk_discount']],
    ['Cart.total, bulk_discount', ['Cart.total', 'bulk_discount']],
    ['["Cart.total", "bulk_discount"]', ['Cart.total', 'bulk_discount']],
    ['Cart.total()\\n\nbulk_discount(int)\\n', ['Cart.total', 'bulk_discount']],
    ['shop.cart.Cart.\\_\\_init\\_\\_(self,\n  prices: Dict[str, int], **rest)', ['Cart.__init__']],
    ['bulk_discount():\n- Then `Cart.total` is right.\n```\nbulk_discount()\n```', ['bulk_discount']],
    ['The function that must change is `bulk_discount`.', ['bulk_discount']],
    ['```python\ndef bulk_discount(count):\n    return 0.1\n```', ['bulk_discount']],
    ['TestCart.test_ten_items\nshop.invented.thing()\nbulk_discount', ['bulk_discount']],
    ['No function seems to be at fault in total.', []],
    ['total', []],
    ['none', []],
  ])('reads %j', (answer, expected) => {
    expect(readCulprits(answer, candidates, new Set()).culprits.map(({ id }) => id)).toEqual(expected);
  });

  it('takes an ambiguous name for the function that the model looked at', () => {
    expect(readCulprits('total', candidates, new Set([total])).culprits).toEqual([total]);
  });

  it.each(['test_ten_items', 'Cart.checkout'])('asks once more, with choices, after the answer %s', async (answer) => {
    const found = await investigateWith([
      source('Cart.total'),
      says('Off by one.'),
      says(answer),
      says('bulk_discount'),
    ]);
    expect(found.requests[3]?.body.messages.at(-1)?.content).toContain('shop.cart.bulk_discount(count)');
    expect(found.culpritsByRun).toEqual([['bulk_discount']]);
  });
});
