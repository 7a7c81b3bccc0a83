import { expect, test } from 'vitest';
import { explain, namesOf } from '../../../../support/explain';
import { nodeProject } from '../../../../support/node-projects';
import { aloneAndUntried as budgets, chainLines } from './chain-lines';

const cart = `
  function toProduct(dto) {
    return { name: dto.title, cents: dto.price_cent };
  }

  class Cart {
    lines = [];
    async load(fetchAll) {
      for (const product of (await fetchAll()).map(toProduct)) this.lines.push({ ...product, count: 2 });
      console.warn('Loaded without a currency');
    }
    total() {
      return this.lines.reduce((sum, line) => sum + line.cents * line.count, 0);
    }
  }
  module.exports = { Cart };
`;

test.each([
  ['node', "const { test } = require('node:test');"],
  ['jest', ''],
])('follows NaN to a field that is missing, under %s', async (runner, header) => {
  const root = nodeProject(
    { scripts: { test: runner === 'node' ? 'node --test' : runner } },
    {
      'cart.js': cart,
      'cart.test.js': `
        const assert = require('node:assert'); ${header}
        const { Cart } = require('./cart');

        test('total', async () => {
          const cart = new Cart();
          await cart.load(async () => [{ title: 'Mug', price_cents: 12 }]);
          for (const wanted of [24]) {
            assert.strictEqual(cart.total(), wanted);
          }
        });
      `,
    },
  );
  const report = await explain(root, 'cart.test.js', { budgets });
  expect(chainLines(report).slice(0, 2)).toEqual([
    'cart.test.js:8 The failure arises here.',
    'cart.js:12 `total` returns `NaN`.',
  ]);
  expect(chainLines(report)).toContain(
    'cart.js:2 `toProduct` returns a value whose `cents` is `undefined`. `dto` has no `price_cent`.',
  );
  expect(namesOf(report)[0]).toBe('toProduct');
  expect(report.chain?.turn).toMatchObject({ count: 1, values: [{ name: 'wanted', value: '24' }] });
  expect(report.warnings).toEqual([{ text: 'Loaded without a currency' }]);
});

test('follows the test into a child process', async () => {
  const root = nodeProject(
    { type: 'module', scripts: { test: 'node --test' } },
    {
      'name.cjs': "exports.nameOf = function nameOf() {\n  return 'Ann';\n};\n",
      'tool.js':
        "import { nameOf } from './name.cjs';\nfunction greet() {\n  return 'Hi ' + nameOf();\n}\nconsole.log(greet());\n",
      'tool.test.js': `
        import assert from 'node:assert';
        import { spawnSync } from 'node:child_process';
        import { test } from 'node:test';

        test('greets', () => {
          const { stdout, stderr } = spawnSync(process.execPath, ['tool.js'], { encoding: 'utf8' });
          assert.strictEqual(stdout + stderr, 'Hello Ann');
        });
      `,
    },
  );
  const report = await explain(root, 'tool.test.js', { budgets });
  expect(report.failure?.message).toContain('Hi Ann');
  expect(
    namesOf(report)
      .map((name) => name.replace(/.*\./, ''))
      .sort(),
  ).toEqual(['greet', 'nameOf']);
});
