import { readText } from '../../engine/workspace/workspace';
import { endOf, isFunction, startOf, walk } from '../../probes/node/running/source/ast';
import { parseSource } from '../../probes/node/running/source/parse';
import { digestOf } from '../changes/cases';
import { packageSources } from '../common/npm-packages';
import type { Snippet } from './measure';

const [fewestLines, mostLines] = [4, 60];

/** Bodies of functions with no signature and no file around them, taken from each package in turn. */
export async function functionBodies(count: number): Promise<Snippet[]> {
  const byPackage = new Map<string, Snippet[]>();
  for (const file of (await packageSources()).files) {
    const { tree, text, isTypeScript } = parseSource(file.path, readText(file.path) ?? '');
    const found = byPackage.get(file.package) ?? [];
    byPackage.set(file.package, found);
    walk(tree, (node) => {
      if (!isFunction(node) || node.body.type !== 'BlockStatement') return true;
      const source = text.slice(startOf(node.body) + 1, endOf(node.body) - 1).replace(/^\s*\n|\s+$/g, '');
      const length = source.split('\n').filter((line) => /^\s*[^\s/*]/.test(line)).length;
      if (length > mostLines) return true;
      const [id, language] = [`${file.name}:${node.loc?.start.line}`, isTypeScript ? 'typescript' : 'javascript'];
      if (length >= fewestLines) found.push({ id, kind: 'function', source, language });
      return false;
    });
  }
  const ranked = [...byPackage.values()].flatMap((all) =>
    all.sort((a, b) => digestOf(a.id) - digestOf(b.id)).map((snippet, rank) => ({ snippet, rank })),
  );
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ snippet }) => snippet);
}
