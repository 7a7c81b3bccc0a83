import { onTestFinished } from 'vitest';
import type { Candidate } from '../../../../../engine/features/faults/case-file';
import type { Inquiry, InvestigationOptions } from '../../../../../engine/features/faults/investigation/inquiry';
import { investigate } from '../../../../../engine/features/faults/investigation/investigate';
import { createOpenAiChat } from '../../../../../engine/model/openai-chat';
import type { Investigation } from '../../../../../engine/reports/investigation';
import { type Script, startScriptedModelServer } from '../../../../support/scripted-model-server';

export function candidate(name: string, parameters: string, startLine: number, lines: string[], doc = ''): Candidate {
  return {
    id: name,
    name,
    container: ['shop.cart', ...name.split('.').slice(0, -1)].join('.'),
    signature: `shop.cart.${name}(${parameters})`,
    location: { file: 'shop/cart.py', startLine, endLine: startLine + lines.length - 1 },
    source: lines.join('\n'),
    doc,
    ochiai: 0.5,
  };
}

export const discount = candidate(
  'bulk_discount',
  'count',
  10,
  ['def bulk_discount(count):', '    if count > 10:', '        return 0.1', '    return 0'],
  'Ten or more items cost a tenth less.',
);

export const total = candidate('Cart.total', 'self', 30, [
  '    def total(self):',
  '        amount = 0',
  '        for price in self.prices:',
  '            amount += price',
  '        return amount * (1 - bulk_discount(len(self.prices)))',
]);

const files: Record<string, string> = { 'shop/rates.py': 'BULK_RATE = 0.1\nsmallest_bulk = 10\n' };

export function cartInquiry(changes: Partial<Inquiry> = {}): Inquiry {
  return {
    test: {
      name: 'tests/test_cart.py::TestCart::test_ten_items',
      source: 'def test_ten_items(self):\n    cart = Cart([5] * 10)\n    assert cart.total() == 45',
      location: { file: 'tests/test_cart.py', startLine: 4, endLine: 6 },
      message: 'AssertionError: assert 50 == 45',
      stack: [{ file: 'tests/test_cart.py', line: 6, name: 'test_ten_items' }],
    },
    failingLine: 6,
    candidates: [
      discount,
      total,
      candidate('Cart.__init__', 'self, prices', 27, [
        '    def __init__(self, prices):',
        '        self.prices = prices',
      ]),
      candidate('Receipt.total', 'self', 50, ['    def total(self):', '        return self.paid']),
    ],
    sources: { files: () => Object.keys(files), read: (file) => files[file], screen: async (text) => text },
    linesReached: ({ id }) => ({ bulk_discount: [11, 13], 'Cart.total': [31, 32, 33, 34] })[id] ?? [],
    recordedCalls: async (asked) => {
      const returned = (value: string, line: number) => ({ kind: 'returned' as const, value, line });
      if (asked === total)
        return [{ arguments: [], locals: [{ name: 'amount', value: '50', line: 33 }], exit: returned('50', 34) }];
      return asked === discount
        ? [{ arguments: [{ name: 'count', value: '10', line: 10 }], locals: [], exit: returned('0', 13) }]
        : [];
    },
    recentDiff: async () => '-    if count >= 10:\n+    if count > 10:',
    tryEdit: async (_, { after }) => ({
      status: after === '    if count >= 10:' ? 'confirmed' : 'still-fails',
      detail: 'The test was run.',
    }),
    tryPatch: async () => ({ status: 'not-tried', detail: 'There is no project.' }),
    evaluate: async () => ({ ok: false, text: 'There is no project.' }),
    ...changes,
  };
}

/** Investigates through a real HTTP client, against a scripted server. */
export async function investigateWith(
  script: Script,
  options: Partial<InvestigationOptions> = {},
  inquiry = cartInquiry(),
) {
  const server = await startScriptedModelServer(script);
  onTestFinished(server.close);
  const updates: Investigation[] = [];
  const findings = await investigate(inquiry, {
    model: createOpenAiChat({ name: 'scripted', baseUrl: server.baseUrl }),
    runs: 1,
    maxTokens: 200_000,
    signal: new AbortController().signal,
    onUpdate: (update) => updates.push(update),
    ...options,
  });
  const prompts = server.requests.map(({ body }) => body.messages.map(({ content }) => content).join('\n'));
  return { ...findings, updates, requests: server.requests, prompts };
}
