import { describe, expect, it } from 'vitest';
import { nextWave } from '../../../../../engine/features/faults/investigation/plan-waves';
import { investigationSchema } from '../../../../../engine/reports/investigation';
import {
  calls,
  completes,
  fails,
  hangs,
  investigator,
  type ModelRequest,
  says,
} from '../../../../support/scripted-model-server';
import { candidate, cartInquiry, discount, investigateWith } from './cart-inquiry';

const explanation = '`bulk_discount` returns 0 on line 13, because `count` is 10.';
const read = calls('read_source', { function: 'bulk_discount' });
const sound = investigator({ steps: [read], explanation, culprits: 'bulk_discount' });
const asksForCulprits = ({ body }: ModelRequest) => !body.tools && body.messages.length > 2;

describe('one run', () => {
  it('shows the failure, answers every tool and asks for the culprits', async () => {
    const steps = [
      calls('list_modules'),
      calls('list_functions', { module: 'Cart' }),
      read,
      calls('read_comments', { function: 'bulk_discount' }),
      calls('recorded_values', { function: 'bulk_discount' }),
      calls('recent_diff'),
      calls('try_edit', { function: 'bulk_discount', old_text: 'count > 10', new_text: 'count >= 10' }),
    ];
    const found = await investigateWith([...steps, says(explanation), says('bulk_discount')]);
    expect(found.prompts[0]).toContain('6      assert cart.total() == 45    <-- fails here');
    expect(found.prompts[0]).toContain('assert 50 == 45');
    expect(found.prompts[0]).toContain('tests/test_cart.py:6 in test_ten_items');
    expect(investigationSchema.parse(found.investigation).trail.map(({ result }) => result)).toEqual(
      [
        'shop.cart.Receipt',
        'shop.cart.Cart.total(self)',
        '11*     if count > 10:\n12          return 0.1',
        'a tenth less',
        'bulk_discount(count = 10)\n  line 13: returned 0',
        '+    if count > 10:',
        'confirmed',
      ].map((part) => expect.stringContaining(part)),
    );
    expect(found.investigation).toMatchObject({
      status: 'done',
      agreement: 1,
      tokens: { prompt: 9000, completion: 180 },
    });
    expect(found.culpritsByRun).toEqual([['bulk_discount']]);
    expect(found.explanations[0]?.explanation.claims.map(({ status }) => status)).toEqual(['holds', 'holds', 'holds']);
    for (let count = 1; count <= steps.length; count++) {
      expect(found.updates.find(({ trail }) => trail.length === count)?.tokens.prompt).toBe(count * 1000);
    }
  });

  it('starts from the ranking and the evidence, and may answer from those alone', async () => {
    const inquiry = cartInquiry({ experiments: 'None of 12 small edits is a fix.' });
    const found = await investigateWith([says(explanation), says('bulk_discount')], {}, inquiry);
    expect(found.prompts[0]).toContain('likeliest first:\nshop.cart.bulk_discount(count)\nshop.cart.Cart.total');
    for (const part of ['None of 12', '11*     if count > 10:', 'count = 10', 'Uncommitted'])
      expect(found.prompts[0]).toContain(part);
    expect(found.explanations[0]?.explanation.text).toBe(explanation);
  });

  it('searches and reads code that did not run, and may cite it', async () => {
    const steps = [
      calls('search_code', { text: 'SMALLEST' }),
      calls('read_file', { file: 'rates.py', from_line: null }),
    ];
    const found = await investigateWith([...steps, says('It ignores `smallest_bulk`.'), says('bulk_discount')]);
    expect(found.investigation.trail.map(({ result }) => result)).toEqual([
      'shop/rates.py:2: smallest_bulk = 10',
      expect.stringContaining('1  BULK_RATE = 0.1'),
    ]);
    expect(found.explanations[0]?.explanation.claims).toMatchObject([{ status: 'holds' }]);
  });

  it('makes as many calls as the tokens allow, and is then asked for the explanation', async () => {
    const steps = Array.from({ length: 99 }, (_, i) => calls('search_code', { text: `m${i}` }));
    const script = investigator({ steps, explanation, culprits: 'bulk_discount' });
    const { investigation } = await investigateWith(script, { maxTokens: 40_000 });
    expect(investigation.trail.length).toBeGreaterThan(20);
    expect(investigation).toMatchObject({ status: 'done', notices: [expect.stringContaining('cut short')] });
  });

  it('goes on when a tool fails', async () => {
    const inquiry = cartInquiry({ recordedCalls: () => Promise.reject(new Error('The probe died.')) });
    const steps = [calls('recorded_values', { function: 'bulk_discount' })];
    const found = await investigateWith(investigator({ steps, explanation, culprits: 'bulk_discount' }), {}, inquiry);
    expect(found.investigation).toMatchObject({ status: 'done', trail: [{ ok: false }] });
  });
});

describe('several runs', () => {
  it('start together, stop on agreement and merge their explanations', async () => {
    let release = () => {};
    const allArrived = new Promise<void>((resolve) => {
      release = resolve;
    });
    const found = await investigateWith(
      async (request, index) => {
        if (index === 2) release();
        await allArrived;
        return sound(request);
      },
      { runs: 5 },
    );
    expect(found.requests).toHaveLength(9);
    expect(found.investigation).toMatchObject({ runsFinished: 3, notices: [expect.stringContaining('3 of 5')] });
    expect(found.explanations).toMatchObject([{ candidateIds: ['bulk_discount'], explanation: { runs: 3 } }]);
  });

  it('go on while they disagree, and put the winner first', async () => {
    const answers = ['Cart.total', 'bulk_discount', 'Cart.total\nbulk_discount', 'bulk_discount', 'bulk_discount'];
    const script = (request: ModelRequest) => (asksForCulprits(request) ? says(answers.shift() ?? '') : sound(request));
    const found = await investigateWith(script, { runs: 5 });
    expect(found.investigation).toMatchObject({ runsFinished: 5, agreement: 0.7 });
    expect(found.explanations.map(({ candidateIds }) => candidateIds.includes('bulk_discount'))).toEqual([true, false]);
  });

  it('share an experiment', async () => {
    let experiments = 0;
    const inquiry = cartInquiry({ tryEdit: async () => ({ status: 'still-fails', detail: `Run ${++experiments}.` }) });
    const steps = [calls('try_edit', { function: 'bulk_discount', old_text: '0.1', new_text: '0.2' })];
    await investigateWith(investigator({ steps, explanation, culprits: 'bulk_discount' }), { runs: 3 }, inquiry);
    expect(experiments).toBe(1);
  });

  it('survive the failure of one', async () => {
    const found = await investigateWith((request, index) => (index === 0 ? fails(400, 'Odd') : sound(request)), {
      runs: 3,
    });
    expect(found.investigation).toMatchObject({ status: 'done', runsFinished: 2 });
    expect(found.investigation.notices.join()).toContain('Some runs did not finish');
  });

  it.each([
    [[], 5, 3],
    [[['a'], ['a'], ['b']], 2, 1],
    [[['a'], ['a'], ['b'], ['a']], 1, 0],
    [
      [
        ['a', 'b'],
        ['b', 'a'],
      ],
      1,
      0,
    ],
    [[[], []], 1, 1],
  ])('after %j with %i left, start %i', (votes, left, expected) => expect(nextWave(votes, left)).toBe(expected));
});

describe('budgets', () => {
  const lines = Array.from({ length: 3000 }, (_, i) => `    table[${i}] = convert(table[${i + 1}], "entry")`);
  const big = cartInquiry({ candidates: [discount, candidate('fill', 'table', 100, lines)] });
  big.test.message += ' detail'.repeat(50_000);
  const steps = Array.from({ length: 10 }, (_, i) =>
    calls('read_source', { function: 'fill', from_line: 100 + i * 200 }),
  );
  const reader = investigator({ steps, explanation, culprits: 'bulk_discount' });
  const sizeOf = ({ body }: ModelRequest) => Math.ceil(JSON.stringify([body.messages, body.tools]).length / 3);

  it.each([4000, 12_000, 40_000, 100_000])('a model that uses all it may stays within %i tokens', async (maxTokens) => {
    let billed = 0;
    const found = await investigateWith(
      (request) => {
        const usage = { prompt_tokens: sizeOf(request), completion_tokens: request.body.max_tokens ?? Infinity };
        billed += usage.prompt_tokens + usage.completion_tokens;
        return { body: Object.assign({}, reader(request).body, { usage }) };
      },
      { runs: 5, maxTokens },
      big,
    );
    const { status, tokens, notices } = found.investigation;
    expect(billed).toBeLessThanOrEqual(maxTokens);
    expect([status, tokens.prompt + tokens.completion]).toEqual(['done', billed]);
    expect(notices.join()).toContain('budgets.modelTokens');
  });

  it('sends nothing under a cap that no request fits', async () => {
    const found = await investigateWith(sound, { maxTokens: 200 });
    expect(found.requests).toEqual([]);
    expect(found.investigation.failure).toContain('Raise `budgets.modelTokens`');
  });

  it('estimates the usage that a server leaves out', async () => {
    const { investigation } = await investigateWith([completes({ content: 'bulk_discount' }, null)]);
    expect(investigation.tokens.prompt).toBeGreaterThan(500);
    expect(investigation.notices.join()).toContain('estimated');
  });

  it.each([1000, 4000])('recovers from overflowing a window of %i tokens', async (window) => {
    const tooLong = fails(400, 'Too long', { code: 'context_length_exceeded' });
    const counted = (request: ModelRequest) => ({
      body: Object.assign({}, reader(request).body, {
        usage: { prompt_tokens: sizeOf(request), completion_tokens: 20 },
      }),
    });
    const found = await investigateWith((request) => (sizeOf(request) > window ? tooLong : counted(request)), {}, big);
    expect(found.culpritsByRun).toEqual([['bulk_discount']]);
    expect(found.investigation.notices.join()).toContain('overflowed');
  });
});

describe('fallbacks and failures', () => {
  it.each([
    ['cannot use tools', fails(400, 'tiny does not support tools')],
    ['no readable reply', fails(400, 'Failed to parse tool call arguments as JSON')],
  ])('gives the evidence in one prompt to a model that %s', async (notice, reply) => {
    const found = await investigateWith((request) => (request.body.tools ? reply : sound(request)));
    for (const part of ['11*     if count > 10:', 'count = 10', 'Uncommitted'])
      expect(found.prompts[1]).toContain(part);
    expect(found.investigation.notices).toEqual([expect.stringContaining(notice)]);
    expect(found.explanations[0]?.explanation.text).toBe(explanation);
  });

  it('gives a model that only thought more room to answer', async () => {
    const found = await investigateWith((request) =>
      (request.body.max_tokens ?? 0) < 2000 ? says('<think>Well') : sound(request),
    );
    expect(found.investigation.status).toBe('done');
  });

  it.each([
    [fails(401, 'No'), 'OPENAI_API_KEY'],
    [fails(429, 'No', { type: 'insufficient_quota' }), 'Add credit'],
    [fails(400, 'maximum context length'), 'larger context window'],
    [says('<think>Well</think>'), 'empty answers'],
    [says('I cannot tell.'), 'named no function'],
  ])('fails with a cure for %j', async (reply, cure) => {
    const found = await investigateWith([reply], { runs: 5 });
    expect(found.investigation).toMatchObject({ status: 'failed', failure: expect.stringContaining(cure) });
    expect(found.updates.at(-1)).toEqual(found.investigation);
    expect(found.explanations).toEqual([]);
  });

  it('survives a model that throws anything', async () => {
    const model = { name: 'odd', complete: () => Promise.reject(new TypeError('Oops')) };
    expect((await investigateWith([], { model })).investigation.failure).toContain('Oops');
  });

  it('asks nothing when the test reached no function', async () => {
    const found = await investigateWith(sound, {}, cartInquiry({ candidates: [] }));
    expect([found.investigation.status, found.requests.length]).toEqual(['failed', 0]);
  });

  it("rejects with the signal's reason during a request", async () => {
    const controller = new AbortController();
    const script = () => {
      controller.abort('cancelled');
      return hangs();
    };
    await expect(investigateWith(script, { signal: controller.signal, runs: 3 })).rejects.toBe('cancelled');
  });

  it("rejects with the signal's reason during a tool call", async () => {
    const controller = new AbortController();
    const inquiry = cartInquiry({ recentDiff: () => new Promise(() => controller.abort('cancelled')) });
    await expect(investigateWith([calls('recent_diff')], { signal: controller.signal }, inquiry)).rejects.toBe(
      'cancelled',
    );
  });
});
