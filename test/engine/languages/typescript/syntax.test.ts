import { expect, it } from 'vitest';
import { typescript } from '../../../../engine/languages/typescript/typescript';
import { dedent } from '../../../support/project';

const syntax = await typescript.loadSyntax();

it('names functions as a person would', () => {
  const text = dedent(`
    export default function () {}
    class Cart {
      get total() {
        return this.rows.map((row) => {
          return row.price;
        });
      }
      onClick = () => {};
    }
    Router.prototype.find = function () {};
    module.exports = { parse(text) {} };
    const Row = memo(() => <tr />);
    app.get('/users', async () => {});`);
  expect(syntax.functions(text).map(({ name }) => name)).toEqual([
    'default export',
    'Cart.total',
    'Cart.total.map callback',
    'Cart.onClick',
    'Router.find',
    'parse',
    'Row',
    "get('/users')",
  ]);
});

it('offers the edits that mend common slips, and none in a type', () => {
  const text = 'async function f(a: 1 | 2, b) {\n  const c = load(a);\n  return c < b || a;\n}';
  const edits = syntax.mutations(text, { startLine: 1, endLine: 4 });
  expect(edits.map((edit) => edit.text)).toEqual(expect.arrayContaining(['await load(a)', '<=', '??']));
  expect(edits.filter(({ start }) => start < text.indexOf('{'))).toEqual([]);
});

it.each([
  ['if (has(a)) return 1;', 'if (await has(a)) return 1;'],
  ['return load(a).size; async function load() {}', 'return (await load(a)).size; async function load() {}'],
  ['return a.sort();', 'return a.sort((a, b) => a - b);'],
  ["return a.replace(/ /, '-');", "return a.replace(/ /g, '-');"],
  ['a.trim(); return a;', 'a = a.trim(); return a;'],
  ['if (a = 1) return a;', 'if (a === 1) return a;'],
  ['for (const b in a) sum += b;', 'for (const b of a) sum += b;'],
  ['for (const b of a) { sum = b; }', 'for (const b of a) { sum += b; }'],
  ['return a[a.length];', 'return a[a.length - 1];'],
  ['if (a === Mode.On) return Mode.On; return Mode.Off;', 'if (a === Mode.On) return Mode.Off; return Mode.Off;'],
  ['switch (a) { case 1: a++; default: a--; }', 'switch (a) { case 1: a++; break; default: a--; }'],
  ['return a === null;', 'return a == null;'],
  ['const seen = {}; return seen[a];', 'const seen = Object.create(null); return seen[a];'],
  ['return a.page * 10;', 'return (a.page - 1) * 10;'],
])('mends `%s` as `%s`', (body, mended) => {
  const text = `async function f(a) { ${body} }`;
  const mutants = syntax
    .mutations(text, { startLine: 1, endLine: 1 })
    .map((edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end));
  expect(mutants).toContain(`async function f(a) { ${mended} }`);
});
