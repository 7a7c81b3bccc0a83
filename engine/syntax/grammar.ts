import { readFileSync } from 'node:fs';
import { Language, type Node, Parser, Query } from 'web-tree-sitter';
import { shippedPath } from '../workspace/paths';

export type SyntaxNode = Node;

export interface Grammar {
  /** Parses the text and hands its root to `read`. The nodes are freed afterwards, so keep none of them. */
  read<T>(text: string, read: (root: SyntaxNode) => T): T;
  /** The nodes under `node` that grammars/LANGUAGE/NAME.scm captures, in the order of the text. */
  capture(queryName: string, node: SyntaxNode): { name: string; node: SyntaxNode }[];
}

let runtime: Promise<void> | undefined;
const grammars = new Map<string, Promise<Grammar>>();

export function loadGrammar(name: string): Promise<Grammar> {
  const grammar = grammars.get(name) ?? load(name);
  grammars.set(name, grammar);
  return grammar;
}

async function load(name: string): Promise<Grammar> {
  runtime ??= Parser.init({ locateFile: (file: string) => shippedPath('grammars', file) });
  await runtime;
  const language = await Language.load(readFileSync(shippedPath('grammars', `tree-sitter-${name}.wasm`)));
  const parser = new Parser().setLanguage(language);
  const queries = new Map<string, Query>();
  return {
    read(text, read) {
      const tree = parser.parse(text);
      if (!tree) throw new Error(`The ${name} parser gave no tree.`);
      try {
        return read(tree.rootNode);
      } finally {
        tree.delete();
      }
    },
    capture(queryName, node) {
      const query =
        queries.get(queryName) ??
        new Query(language, readFileSync(shippedPath('grammars', name, `${queryName}.scm`), 'utf8'));
      queries.set(queryName, query);
      return query.captures(node);
    },
  };
}

export const firstLine = (node: SyntaxNode): number => node.startPosition.row + 1;
export const lastLine = (node: SyntaxNode): number => node.endPosition.row + 1;
