import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { show } from '../../../../../probes/node/testing/recording/values';

test('a failed validation is its reasons', () => {
  const result = z.object({ items: z.array(z.number('Not a number')) }).safeParse({ items: ['1'] });
  expect(show(result)).toBe('{ success: false, error: ZodError(items.0: Not a number) }');
});

test('a mock is its calls, also inside another value', () => {
  const mailer = { send: vi.fn(), close: vi.fn() };
  mailer.send('ann', { urgent: true });
  expect(show(mailer)).toBe("{ send: Mock(calls: ('ann', { urgent: true })), close: Mock(never called) }");
});

test('a request is its method, path and body, and a response is not used up', async () => {
  const shown: string[] = [];
  const server = createServer((request, response) => {
    response.statusCode = 422;
    shown.push(show(Object.assign(request, { body: { count: 0 } })), show(response));
    response.end('refused');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/orders?page=2`;
  const response = await fetch(address, { method: 'POST' });
  expect([...shown, show(response)]).toEqual([
    'Request(POST /orders?page=2: { count: 0 })',
    'Response(422)',
    `Response(422 to ${address})`,
  ]);
  expect(await response.text()).toBe('refused');
});
