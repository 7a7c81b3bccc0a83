import { expect, test } from 'vitest';
import { solveNumber } from '../../../../engine/features/faults/confirmation/solve-number';
import { explain } from '../../../support/explain';
import { nodeProject } from '../../../support/node-projects';
import { makeProject } from '../../../support/project';

const shop = {
  'settings.json': '{\n  "postage": 4,\n  "rate": 1.25\n}\n',
  'shop.py': `
    import json

    def settings():
        with open("settings.json") as file:
            return json.load(file)

    def discounted(price, percent):
        return price - price * percent / 100

    def with_extras(price, extras):
        return price + extras * 8 * settings()["rate"]

    def total(price, percent, extras):
        net = discounted(price, percent)
        return with_extras(net, extras) + settings().get("postage", 0)
  `,
  'test_shop.py': `
    from shop import *

    def test_discount():
        assert discounted(200, 10) == 180

    def test_plain():
        assert with_extras(10, 0) == 10

    def test_total():
        assert total(200, 10, 3) == 214
  `,
};

test.each([
  [
    'discounted(price, percent)\n        return',
    'discounted(percent, price)\n        return',
    'passes `percent` as `price`',
  ],
  ['get("postage"', 'get("postadge"', 'has `postadge`, which is nowhere else. There is a `postage`.'],
  ['with_extras(net, extras) +', 'with_extras(price, extras) +', 'It never reads its `net`.'],
])('an everyday slip comes first, with its evidence: %s', async (sound, faulty, evidence) => {
  const root = makeProject({ ...shop, 'shop.py': shop['shop.py'].replace(sound, faulty) });
  const [first] = (await explain(root, 'test_shop.py', { budgets: { experimentSeconds: 0 } })).suspects;
  expect(first?.name).toBe('total');
  expect(first?.evidence.map(({ text }) => text)).toContainEqual(expect.stringContaining(evidence));
});

test('with no history, a wrong setting is a suspect, and the failure gives its right value', async () => {
  const root = makeProject({ ...shop, 'settings.json': shop['settings.json'].replace('1.25', '1.75') });
  const { suspects } = await explain(root, 'test_shop.py');
  const rate = suspects.find(({ kind, location }) => kind === 'data' && location.startLine === 3);
  expect(rate?.fix?.description).toBe('Change `1.75` to `1.25`');
});

test('a call that is not awaited is named, and mended', async () => {
  const root = nodeProject(
    { scripts: { test: 'node --test' } },
    {
      'stock.js': `
        async function find(id) {
          return { id, count: 3 };
        }
        exports.isInStock = async function isInStock(id) {
          const item = find(id);
          return item.count > 0;
        };
      `,
      'stock.test.js': `
        require('node:test').test('in stock', async () => {
          require('node:assert').strictEqual(await require('./stock').isInStock(1), true);
        });
      `,
    },
  );
  const [first] = (await explain(root, 'stock.test.js')).suspects;
  expect(first?.evidence.map(({ text }) => text)).toContain('Line 5 does not await `find`, which is async.');
  expect(first?.fix?.edit.after).toContain('await find(id)');
});

test('a number is solved for only if it comes out round', () => {
  const at = (value: number, got: number) => ({ value, message: `assert np.float64(${got}) == 760` });
  expect(solveNumber(at(0.5, 680), at(5, 1040))).toEqual([1.5]);
  expect(solveNumber(at(0.5, 680), at(5, 1047))).toEqual([]);
  expect(solveNumber(at(0.5, 680), at(5, 680))).toEqual([]);
});

test('a constant that could make up for a fault elsewhere is not confirmed', async () => {
  const root = makeProject({
    'post.py': `
      HANDLING = 4

      def shipping(weight, insured, is_heavy):
          return weight * 2 + (HANDLING if is_heavy else 0)
    `,
    'test_post.py': `
      from post import shipping

      def test_light():
          assert shipping(3, 0, False) == 6

      def test_insured():
          assert shipping(30, 13, True) == 77
    `,
  });
  const { suspects } = await explain(root, 'test_post.py');
  expect(suspects.map(({ name, confirmed }) => [name, confirmed])).toEqual([
    ['shipping', false],
    ['HANDLING', false],
  ]);
});

test('values are those of a new process, although the load makes a file that each run adds to', async () => {
  const root = makeProject({
    'tally.py': `
      import os, tempfile
      PATH = os.path.join(tempfile.mkdtemp(), "log")

      def add():
          with open(PATH, "a") as file:
              file.write("x")
          return os.path.getsize(PATH) * 10
    `,
    'test_tally.py': 'from tally import add\n\ndef test_add():\n    assert add() == 30\n',
  });
  const { suspects, outcome } = await explain(root, 'test_tally.py', { budgets: { experimentSeconds: 0 } });
  expect(outcome).toBe('failed');
  expect(suspects.find(({ name }) => name === 'add')?.calls[0]?.exit.value).toBe('10');
});
