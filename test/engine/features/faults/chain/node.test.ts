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
  expect(report.failure?.stack.at(-1)?.location.startLine).toBe(8);
  expect(report.suspects[0]).toMatchObject({ name: 'toProduct' });
  expect(report.suspects[0]?.evidence.map(({ text }) => text)).toContain(
    'Line 2 asks for `price_cent`, and `dto` has `price_cents`.',
  );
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

test('follows a response into its handler, and shows the SQL of a driver', async () => {
  const root = nodeProject(
    { scripts: { test: 'node --test' } },
    {
      'db/node_modules/pg/lib/client.js': 'module.exports = class { query() { return { rows: [{ cents: 5 }] }; } };',
      'db/index.js': "module.exports = new (require('pg/lib/client'))();",
      'app.js': `
        const db = require('./db');
        const nameOf = (id) => 'item ' + id;
        function priceOf(id) {
          const { rows } = db.query('SELECT cents FROM items WHERE id = $1', [id]);
          return rows[0].cents * 10;
        }
        exports.handle = function handle(request, response) {
          response.json({ name: nameOf(request.id), price: priceOf(request.id) });
        };
      `,
      'node_modules/client.js': `
        module.exports = (handle, id) => ({
          then: (done) => setImmediate(() => handle({ id }, { json: (body) => done({ body: { ...body } }) })),
        });
      `,
      'app.test.js': `
        const assert = require('node:assert');
        const { test } = require('node:test');
        const { handle } = require('./app');
        const get = (id) => require('client')(handle, id);

        test('price', async () => {
          const response = await get(7);
          assert.strictEqual(response.body.price, 5);
        });
      `,
    },
  );
  const report = await explain(root, 'app.test.js', { budgets });
  expect(chainLines(report)).toContain('app.js:5 `priceOf` returns `50`.');
  expect(report.chain?.steps.flatMap(({ sql = [] }) => sql)).toEqual([
    'SELECT cents FROM items WHERE id = $1 with [ 7 ]',
  ]);
  const followed = report.suspects.filter(({ evidence }) => evidence.some(({ kind }) => kind === 'chain'));
  expect(followed.map(({ name }) => name)).not.toContain('nameOf');
});
