import { expect, it } from 'vitest';
import { verified } from './verifying';

it('drops a reading that fails on nearly every call', async () => {
  const { report, dropped } = await verified({
    'm.py': `
      def neighbours(n: int) -> list[int]:
          """Returns a list of length n."""
          return [0] * (abs(n) + 2)
    `,
  });
  expect(report).toMatchObject({ outcome: 'suggested', functions: [] });
  expect(dropped).toEqual([{ expression: 'len(result) == n', reason: expect.stringContaining('nearly every call') }]);
});

const python = (call: string) => ({
  'fees.py': 'def fee(days: int) -> int:\n    """Returns the fee, which is never negative."""\n    return 2 * days\n',
  'test_fees.py': `from fees import fee\n\ndef test_fee():\n    assert ${call}\n`,
  'pyproject.toml': '',
});
const script = {
  'fees.js':
    '/** @returns {number} the fee, which is never negative\n@param {number} days */\nexports.fee = (days) => 2 * days;',
  'fees.test.js':
    "const { fee } = require('./fees');\nrequire('node:test')('refund', () => require('node:assert').equal(fee(-1), -2));",
  'package.json': '{}',
};

it.each([python('fee(-1) == -2'), script])('drops a reading that a passing test goes against: %#', async (files) => {
  const { report, dropped } = await verified(files);
  expect(report.outcome).toBe('suggested');
  expect(dropped).toEqual([{ expression: 'result >= 0', reason: expect.stringMatching(/test_fee|refund/) }]);
});

it.each(['fee(1) == 2', 'fee(-1) == 0'])('keeps the violation beside the test %s', async (call) => {
  expect((await verified(python(call))).statuses).toEqual({ 'result >= 0': 'violated: returned -2' });
});

it('keeps a violation beside a test that would pass with the error too', async () => {
  const { statuses } = await verified({
    'fees.py': 'def fee(days: int) -> int:\n    """Raises ValueError if days is negative."""\n    return 2 * days\n',
    'test_fees.py':
      'from fees import fee\n\ndef test_fee():\n    try:\n        fee(-1)\n    except ValueError:\n        pass\n',
    'pyproject.toml': '',
  });
  expect(statuses).toEqual({ 'days < 0': expect.stringMatching(/^violated/) });
});

it('holds no count against the code that is a fraction, or leaves no room for a result', async () => {
  const { statuses } = await verified({
    'pages.ts': `
      /** Splits \`xs\` into pages of at most \`n\` items. */
      export function pages(xs: number[], n: number): number[][] {
        const all: number[][] = [];
        for (let at = 0; n >= 1 && at < xs.length; at += Math.ceil(n)) all.push(xs.slice(at, at + Math.ceil(n)));
        return all;
      }
    `,
  });
  expect(Object.values(statuses)).toEqual(['holds', 'holds']);
});

it('holds an asynchronous service to its exception, unless a collaborator was handed the value', async () => {
  const { statuses } = await verified({
    'service.ts': `
      interface Accounts { find(id: string): Promise<{ isOpen: boolean }>; limit(n: number): Promise<void> }
      export class Service {
        constructor(private readonly accounts: Accounts) {}
        /** @throws {RangeError} if amount is negative */
        async canPay(id: string, amount: number): Promise<boolean> {
          return (await this.accounts.find(id)).isOpen && amount < 100;
        }
        /** @throws {RangeError} if most is negative */
        async cap(most: number): Promise<void> {
          await this.accounts.limit(most);
        }
      }
    `,
  });
  expect(statuses).toEqual({ 'amount < 0': expect.stringMatching(/^violated/), 'most < 0': 'unchecked' });
});

it('asks no whole number of a range that holds none, but does of one that does', async () => {
  const source = (body: string) => ({
    'pick.ts': `
      /** Returns a random integer between min (inclusive) and max (inclusive). */
      export function pick(min: number, max: number): number {
        return ${body};
      }
    `,
  });
  expect(Object.values((await verified(source('Math.ceil(min)'))).statuses)).toEqual(['holds']);
  expect(Object.values((await verified(source('Math.floor(min)'))).statuses)[0]).toMatch(/^violated/);
});
