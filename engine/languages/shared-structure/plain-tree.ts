import type { TreeCursor } from 'web-tree-sitter';
import type { SyntaxNode } from '../../syntax/grammar';
import type { Span, Token, TokenKind } from '../structure';
import { isAt, type StructureRules } from './rules';

/** A syntax node copied out of the parser, where every step would cost a call into WebAssembly. */
export interface PlainNode extends Span {
  type: string;
  /** Its field in its parent, or the empty string. */
  field: string;
  named: boolean;
  parent: PlainNode | undefined;
  children: PlainNode[];
  /** Its tokens are those from `from` up to, but not including, `to`. */
  from: number;
  to: number;
}

/** No token is `local` yet, since that depends on which function is being read. */
export interface PlainTree {
  text: string;
  tokens: (Token & { binds: boolean })[];
  /** Those that parse and have a body, outer ones first. */
  functions: PlainNode[];
  damaged: number;
  hasError: boolean;
}

const punctuation = new Set(['(', ')', '[', ']', '{', '}', ',', ';', ':', '.', '?.', '${', '`']);
const unseen = new Set(['comment', 'line_comment', 'block_comment', 'html_comment', 'line_continuation']);

export const childAt = (node: PlainNode, field: string): PlainNode | undefined =>
  node.children.find((child) => child.field === field);

export function copyTree(root: SyntaxNode, text: string, rules: StructureRules): PlainTree {
  const tree: PlainTree = { text, tokens: [], functions: [], damaged: 0, hasError: root.hasError };
  const { tokens } = tree;
  const { language } = root.tree;
  const namedTypes: boolean[] = [];

  function copy(cursor: TreeCursor, parent: PlainNode | undefined): PlainNode | undefined {
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? 'ERROR';
    if (unseen.has(type)) return undefined;
    namedTypes[id] ??= type === 'ERROR' || language.nodeTypeIsNamed(id);
    const named = namedTypes[id];
    const field = named ? (cursor.currentFieldName ?? '') : '';
    const node: PlainNode = { type, field, named, parent, children: [], start: 0, end: 0, from: tokens.length, to: 0 };
    const isFunction = named && rules.functions.has(type);
    const damaged = isFunction && tree.hasError && cursor.currentNode.hasError;
    if (damaged) tree.damaged++;
    else if (isFunction) tree.functions.push(node);

    if (named && !isAtom(cursor, type) && cursor.gotoFirstChild()) {
      do {
        const child = copy(cursor, node);
        if (child) adopt(node, child);
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      node.start = node.children[0]?.start ?? cursor.startIndex;
      node.end = node.children.at(-1)?.end ?? node.start;
    } else {
      node.start = cursor.startIndex;
      node.end = !named && text.startsWith(type, node.start) ? node.start + type.length : cursor.endIndex;
      if (node.start < node.end) addToken(node);
    }
    if (rules.emptyBlock && rules.blocks.has(type)) {
      // Without this, moving a statement out of a block would leave the tokens as they were.
      tokens.push({ text: '}', kind: 'punctuation', start: node.end, end: node.end, binds: false });
    }
    node.to = tokens.length;
    return node;
  }

  function isAtom(cursor: TreeCursor, type: string): boolean {
    if (type.endsWith('identifier')) return !type.startsWith('scoped') && !type.startsWith('nested');
    return rules.literals.has(type) && !rules.interpolated?.test(text.slice(cursor.startIndex, cursor.endIndex));
  }

  function addToken(node: PlainNode): void {
    const { start, end } = node;
    const word = text.slice(start, end);
    const kind = kindOf(node, word);
    const binds = kind === 'name' && isAt(rules.binders, node.parent?.type ?? '', node.field);
    tokens.push({ text: word, kind, start, end, binds });
  }

  function kindOf({ type, named, parent, field }: PlainNode, word: string): TokenKind {
    if (named && rules.literals.has(type)) return 'literal';
    if (named && type.includes('identifier')) {
      const before = tokens.at(-1)?.text;
      const isLabel = type === 'property_identifier' || isAt(rules.labels, parent?.type ?? '', field);
      return before === '.' || before === '?.' || isLabel ? 'member' : 'name';
    }
    if (punctuation.has(word)) return 'punctuation';
    return /^\w/.test(word) ? 'keyword' : 'operator';
  }

  function adopt(parent: PlainNode, child: PlainNode): void {
    const isLoneText = child.type === 'expression_statement' && tokens.length === child.from + 1;
    if (isLoneText && rules.emptyBlock && child.children[0]?.type === 'string') {
      tokens.pop();
      return;
    }
    const last = parent.children.at(-1);
    if (last?.type === 'else' && child.field === 'alternative') {
      // Java's grammar has no node for this clause.
      const clause = { ...child, type: 'else_clause', start: last.start, from: last.from, children: [last, child] };
      last.parent = child.parent = clause;
      parent.children.splice(-1, 1, clause);
    } else parent.children.push(child);
  }

  const cursor = root.walk();
  try {
    copy(cursor, undefined);
  } finally {
    cursor.delete();
  }
  tree.functions = tree.functions.filter((node) => childAt(node, 'body'));
  return tree;
}
