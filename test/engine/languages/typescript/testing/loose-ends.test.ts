import { expect, it } from 'vitest';
import { typescript } from '../../../../../engine/languages/typescript/typescript';
import type { ExplainReport } from '../../../../../engine/reports/explain';
import { explain, namesOf, noExperiments } from '../../../../support/explain';
import { makeProject } from '../../../../support/project';

const syntax = await typescript.loadSyntax();

function explainShop(source: string, check: string): Promise<ExplainReport> {
  const root = makeProject({
    'shop.js': source,
    'shop.test.js': `
      const { test } = require('node:test');
      const assert = require('node:assert');
      const shop = require('./shop');
      test('works', () => ${check});`,
  });
  return explain(root, 'shop.test.js', { budgets: { ...noExperiments, neighbourSeconds: 0 } });
}

const looseEndsOf = ({ suspects }: ExplainReport) =>
  suspects.flatMap(({ name, evidence }) =>
    evidence.filter(({ kind }) => kind === 'wiring').map(({ text }) => `${name}: ${text}`),
  );

it('blames the function that has at hand what an unused helper takes', async () => {
  const report = await explainShop(
    `
    function escapeMarkup(title) {
      return title.replaceAll('<', '&lt;');
    }
    function cell(title) {
      return '<td>' + title + '</td>';
    }
    exports.row = (items) => {
      return items.map(cell).join('');
    };`,
    "assert.equal(shop.row(['<']), '<td>&lt;</td>')",
  );
  expect(namesOf(report)[0]).toBe('cell');
  expect(looseEndsOf(report)).toEqual([expect.stringContaining('cell: Nothing uses `escapeMarkup`')]);
});

it('shows an argument that a function has no parameter for', async () => {
  const report = await explainShop(
    `
    function price(net) {
      return net * 2;
    }
    exports.total = (net, discount) => {
      return price(net, discount);
    };`,
    'assert.equal(shop.total(4, 1), 7)',
  );
  expect(looseEndsOf(report)).toEqual(['price: A call by its name passes `discount`, for which it has no parameter.']);
});

it('traces a field that the failing line lacks to the function that sets the others', async () => {
  const report = await explainShop(
    `
    function newBasket() {
      return { owner: 'Ann' };
    }
    exports.describe = () => {
      const basket = newBasket();
      return basket.owner + basket.items.length;
    };`,
    "assert.equal(shop.describe(), 'Ann0')",
  );
  expect(looseEndsOf(report)).toEqual([expect.stringMatching(/^newBasket: .* field `items`, which nothing set/)]);
});

it.each([
  ["import { a, b as c } from 'x'; export const d = a;", ['c']],
  ["const { a, b } = require('x'); module.exports = { a };", ['b']],
  ["import { Props, Row } from 'x'; export const f = (p: Props) => <Row {...p} />;", []],
  ["/** @jsx make */ import { make, Fragment, spare } from 'x'; export const f = () => <b>1</b>;", ['spare']],
  ['export function f() { const spare = 1; function inner() {} }', ['inner']],
  ['function _kept() {} export default class Shop {}', []],
])('finds what nothing uses in `%s`', (text, names) => {
  expect(syntax.wiring?.(text).unused.map(({ name }) => name)).toEqual(names);
});

it('sets no limit on the arguments of a function that takes them all', () => {
  const text = 'function f(a, /* b */ c) {}\nfunction g(...a) {}\nfunction h() { return arguments; }';
  expect(syntax.wiring?.(text).limits).toEqual([{ line: 1, most: 2 }]);
});
