import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { flatTreeOf, loadGrammar, type SyntaxNode } from '../../../engine/syntax/grammar';
import { shippedPath } from '../../../engine/workspace/paths';

function byCursor(root: SyntaxNode): string[] {
  const rows: string[] = [];
  const cursor = root.walk();
  const visit = () => {
    const { nodeTypeId, currentFieldId, startIndex, endIndex, currentNode } = cursor;
    const at = rows.push('') - 1;
    const isParent = cursor.gotoFirstChild();
    if (isParent) {
      do visit();
      while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    rows[at] = [nodeTypeId, currentFieldId, startIndex, endIndex, rows.length, isParent && currentNode.hasError].join();
  };
  visit();
  cursor.delete();
  return rows;
}

function fromMemory(root: SyntaxNode): string[] {
  const { types, fields, starts, ends, after, errors } = flatTreeOf(root);
  return [...types].map((type, at) =>
    [type, fields[at], starts[at], ends[at], after[at], after[at] !== at + 1 && errors[at] === 1].join(),
  );
}

const read = (path: string) => readFileSync(shippedPath(...path.split('/')), 'utf8');
const jsx = 'const A = ({ x }) => <p id="é😀">{x ?? `a`} &amp; text</p>; // note\n';

test.each([
  ['python', read('probes/python/main.py')],
  ['java', read('examples/clones/warehouse/Pallet.java')],
  ['typescript', read('engine/syntax/flat-tree.ts')],
  ['javascript', read('scripts/build.mjs') + jsx],
  ['tsx', read('examples/clones/web/orders.ts') + jsx],
])("%s: the parser's memory gives the nodes that a cursor visits, in sound and in damaged text", async (name, text) => {
  const grammar = await loadGrammar(name);
  const damaged = [text.replace(/\)/, ''), text.replaceAll(';', ' § '), text.slice(0, text.length / 2), '', '\n\n"😀"'];
  for (const version of [text, ...damaged]) {
    grammar.read(version, (root) => expect(fromMemory(root)).toEqual(byCursor(root)));
  }
});
