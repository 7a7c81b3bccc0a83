import type { TreeCursor } from 'web-tree-sitter';
import type { SyntaxNode } from '../../syntax/grammar';
import type { Span, Token } from '../structure';
import { kindOfWord, type Traits, traitsIn } from './node-traits';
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
  root?: PlainNode;
  tokens: (Token & { binds: boolean })[];
  /** Those that parse and have a body, outer ones first. */
  functions: PlainNode[];
  classes: PlainNode[];
  loops: PlainNode[];
  damaged: number;
  hasError: boolean;
}

export const childAt = (node: PlainNode, field: string): PlainNode | undefined =>
  node.children.find((child) => child.field === field);

const identifier = /[A-Za-z_$][\w$]*(?![\w$\\\u0080-\uffff])/y;

/** Each question to the parser is dear, so a `listing` asks for no more than finding and comparing functions needs. */
export function copyTree(root: SyntaxNode, text: string, rules: StructureRules, listing = false): PlainTree {
  const tree: PlainTree = {
    text,
    tokens: [],
    functions: [],
    classes: [],
    loops: [],
    damaged: 0,
    hasError: root.hasError,
  };
  const { tokens } = tree;
  const traitsById = traitsIn(root.tree.language, rules);
  let [position, openScopes] = [0, 0];

  function copy(cursor: TreeCursor, parent: PlainNode | undefined, wantsField: boolean): PlainNode | undefined {
    const traits = traitsById(cursor.nodeTypeId);
    const { type, named } = traits;
    const isAside = listing && openScopes === 0 && traits.isStatement && !rules.functionSign.test(textAt(cursor));
    if (traits.isUnseen || isAside) {
      position = cursor.endIndex;
      return undefined;
    }
    const field = named && wantsField ? (cursor.currentFieldName ?? '') : '';
    const node: PlainNode = { type, field, named, parent, children: [], start: 0, end: 0, from: tokens.length, to: 0 };
    if (traits.isFunction && tree.hasError && cursor.currentNode.hasError) tree.damaged++;
    else if (traits.isFunction) tree.functions.push(node);
    if (traits.isClass) tree.classes.push(node);
    if (traits.isLoop) tree.loops.push(node);

    const isAtom = traits.isIdentifier || (traits.isLiteral && !rules.interpolated?.test(textAt(cursor)));
    if (named && !isAtom && cursor.gotoFirstChild()) {
      openScopes += Number(traits.isFunction || traits.isClass);
      do {
        const child = copy(cursor, node, !(listing && traits.hasInnerFields));
        if (child) adopt(node, child);
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      openScopes -= Number(traits.isFunction || traits.isClass);
      node.start = node.children[0]?.start ?? cursor.startIndex;
      node.end = node.children.at(-1)?.end ?? node.start;
    } else {
      placeLeaf(cursor, node, traits);
      if (node.start < node.end) addToken(node, traits);
    }
    if (traits.closesBlock) {
      // Without this, moving a statement out of a block would leave the tokens as they were.
      tokens.push({ text: '}', kind: 'punctuation', start: node.end, end: node.end, binds: false });
    }
    node.to = tokens.length;
    return node;
  }

  const textAt = (cursor: TreeCursor) => text.slice(cursor.startIndex, cursor.endIndex);

  /** In a sound tree, a keyword, sign or name is the next thing in the text. */
  function placeLeaf(cursor: TreeCursor, node: PlainNode, { type, named, isIdentifier }: Traits): void {
    while (text.charCodeAt(position) <= 32) position++;
    identifier.lastIndex = position;
    const isNext = !tree.hasError && (named ? isIdentifier && identifier.test(text) : text.startsWith(type, position));
    node.start = isNext ? position : cursor.startIndex;
    node.end = !isNext ? cursor.endIndex : named ? identifier.lastIndex : position + type.length;
    position = node.end;
  }

  function addToken(node: PlainNode, traits: Traits): void {
    const { start, end } = node;
    const word = node.named || end - start !== node.type.length ? text.slice(start, end) : node.type;
    const kind = traits.kind === 'name' && isMember(node) ? 'member' : (traits.kind ?? kindOfWord(word));
    const binds = kind === 'name' && isAt(rules.binders, node.parent?.type ?? '', node.field);
    tokens.push({ text: word, kind, start, end, binds });
  }

  function isMember({ type, parent, field }: PlainNode): boolean {
    const before = tokens.at(-1)?.text;
    return (
      before === '.' ||
      before === '?.' ||
      type === 'property_identifier' ||
      isAt(rules.labels, parent?.type ?? '', field)
    );
  }

  function adopt(parent: PlainNode, child: PlainNode): void {
    const isLoneText = child.type === 'expression_statement' && tokens.length === child.from + 1;
    if (isLoneText && rules.emptyBlock && child.children[0]?.type === 'string') {
      tokens.pop();
      return;
    }
    const last = child.field === 'alternative' ? parent.children.at(-1) : undefined;
    if (last?.type === 'else') {
      // Java's grammar has no node for this clause.
      const clause = { ...child, type: 'else_clause', start: last.start, from: last.from, children: [last, child] };
      last.parent = child.parent = clause;
      parent.children.splice(-1, 1, clause);
    } else parent.children.push(child);
  }

  const cursor = root.walk();
  try {
    tree.root = copy(cursor, undefined, false);
  } finally {
    cursor.delete();
  }
  tree.functions = tree.functions.filter((node) => childAt(node, 'body'));
  return tree;
}
