import { expect, test } from 'vitest';
import { suggestOracles } from '../../../../../engine/features/oracles/suggest-oracles';
import { makeProject, pythons } from '../../../../support/project';
import { compare, ensures, statusesOf, withOracles } from './checking';

const isNatural = [ensures(compare('result', '>=', 0))];

test('an instance is made within its own docs, by steps that can be taken again', async () => {
  const root = makeProject({
    'shop.py': `
      from enum import Enum

      class Box:
          def __init__(self, side: int):
              """A box.

              Args:
                  side: Must be positive.
              """
              self.side = side

          def rim(self) -> int:
              return 4 * self.side - 1

      class Bin:
          def __init__(self):
              self.count = 0

          def drop(self) -> None:
              self.count += 0
              raise LookupError()

          def spare(self) -> int:
              return self.count - 1

      class Tier(Enum):
          GOLD = 1

          def rank(self) -> int:
              return -self.value
    `,
  });
  const oracles = { 'Box.rim': isNatural, 'Bin.spare': isNatural, 'Tier.rank': isNatural };
  expect(await statusesOf(await withOracles(root, 'shop.py', oracles))).toEqual({
    'Box.rim#0': 'holds',
    'Bin.spare#0': 'violated: Bin().spare() returned -1',
    'Tier.rank#0': 'violated: Tier.GOLD.rank() returned -1',
  });
});

test('a default value and an overload decide what a TypeScript function is given', async () => {
  const root = makeProject({
    'text.ts': `
      export const room = (used: number, most = 10): number => Math.min(used, most);

      /** The length. */
      export function measure(x: string): number;
      export function measure(x: number): number;
      export function measure(x: string | number): number { return typeof x === 'string' ? x.length : x; }
    `,
  });
  const oracles = { room: [ensures(compare('result', '<=', 'most'))], measure: isNatural };
  expect(await statusesOf(await withOracles(root, 'text.ts', oracles))).toEqual({
    'room#0': 'holds',
    'measure#0': 'holds',
  });
});

test('a given assertion is tried with the optional parameters too', async () => {
  const cwd = makeProject({
    'fee.py': 'def fee(days: int, waive: bool = False):\n    return -1 if waive else abs(days)\n',
  });
  const overrides = { python: { interpreter: pythons.bare } };
  const report = await suggestOracles({ cwd, paths: ['fee.py'], line: 1, assertion: 'result >= 0', overrides });
  expect(report.functions[0]?.oracles).toMatchObject([{ status: 'violated', input: 'fee(2, True)' }]);
});
