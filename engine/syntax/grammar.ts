import { readFileSync } from 'node:fs';
import { Language, type Node, Parser, Query, type Tree } from 'web-tree-sitter';
import { LimitError, limits } from '../workspace/limits';
import { shippedPath } from '../workspace/paths';

export type SyntaxNode = Node;

export interface Grammar {
  /**
   * Parses the text and hands its root to `read`. The nodes are freed afterwards, so keep none of them.
   * Throws a `LimitError` for text that is beyond the limits.
   */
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
      const tree = parseInTime(parser, text);
      try {
        if (isDeeperThan(limits.nesting, tree.rootNode)) throw new LimitError('too-deep');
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

function parseInTime(parser: Parser, text: string): Tree {
  if (text.length > limits.fileBytes) throw new LimitError('too-large');
  const started = process.cpuUsage();
  let steps = 0;
  const isOverdue = () => ++steps % 100 === 0 && process.cpuUsage(started).user > limits.parsingSeconds * 1e6;
  const tree = parser.parse(text, null, { progressCallback: isOverdue });
  if (tree) return tree;
  // It would otherwise take up the abandoned text again.
  parser.reset();
  throw new LimitError('too-slow');
}

/** It enters only the nodes that have enough descendants to reach that depth, so it costs next to nothing. */
function isDeeperThan(most: number, root: SyntaxNode): boolean {
  const cursor = root.walk();
  try {
    for (let depth = 0; depth <= most; ) {
      if (depth + cursor.currentNode.descendantCount > most && cursor.gotoFirstChild()) depth++;
      else for (; !cursor.gotoNextSibling(); depth--) if (!cursor.gotoParent()) return false;
    }
    return true;
  } finally {
    cursor.delete();
  }
}

export const firstLine = (node: SyntaxNode): number => node.startPosition.row + 1;
export const lastLine = (node: SyntaxNode): number => node.endPosition.row + 1;
