import { readFileSync } from 'node:fs';
import { Language, type Node, Parser, Query, type Tree } from 'web-tree-sitter';
import { LimitError, limits } from '../workspace/limits';
import { shippedPath } from '../workspace/paths';
import { type FlatTree, flatten } from './flat-tree';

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

const longestKept = 500_000;

/** Emscripten makes this object its module, and keeps `HEAPU8` on it up to date as the memory grows. */
const runtimeModule = { locateFile: (file: string) => shippedPath('grammars', file), HEAPU8: new Uint8Array() };

/** Reads a whole tree at once, many times faster than a cursor does. */
export const flatTreeOf = (root: SyntaxNode): FlatTree => flatten(root, runtimeModule.HEAPU8.buffer);

let runtime: Promise<void> | undefined;
const grammars = new Map<string, Promise<Grammar>>();

export function loadGrammar(name: string): Promise<Grammar> {
  const grammar = grammars.get(name) ?? load(name);
  grammars.set(name, grammar);
  return grammar;
}

async function load(name: string): Promise<Grammar> {
  runtime ??= Parser.init(runtimeModule);
  await runtime;
  const language = await Language.load(readFileSync(shippedPath('grammars', `tree-sitter-${name}.wasm`)));
  const parser = new Parser().setLanguage(language);
  const queries = new Map<string, Query>();
  /** One file tends to be asked about many times in a row. */
  let latest: { text: string; tree: Tree } | undefined;
  let reading = 0;
  return {
    read(text, read) {
      const tree = latest?.text === text ? latest.tree : parseWithinLimits(parser, text);
      // A read within another must not free the outer one's tree.
      const isKept = tree === latest?.tree || (reading === 0 && text.length <= longestKept);
      if (isKept && tree !== latest?.tree) latest?.tree.delete();
      if (isKept) latest = { text, tree };
      reading++;
      try {
        return read(tree.rootNode);
      } finally {
        reading--;
        if (!isKept) tree.delete();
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

function parseWithinLimits(parser: Parser, text: string): Tree {
  const tree = parseInTime(parser, text);
  if (!isDeeperThan(limits.nesting, tree.rootNode)) return tree;
  tree.delete();
  throw new LimitError('too-deep');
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
