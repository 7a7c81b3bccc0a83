import type { FlatTree } from '../../syntax/flat-tree';
import { flatTreeOf, type SyntaxNode } from '../../syntax/grammar';
import type { Span, Token } from '../structure';
import { type GrammarTraits, kindOfWord, type Traits, traitsIn } from './node-traits';
import type { StructureRules } from './rules';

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
  damaged: number;
  hasError: boolean;
}

export const childAt = (node: PlainNode, field: string): PlainNode | undefined =>
  node.children.find((child) => child.field === field);

/** Most nodes are leaves. */
const noChildren: PlainNode[] = [];

/** A `listing` leaves out the statements outside functions that hold none. */
export function copyTree(root: SyntaxNode, text: string, rules: StructureRules, listing = false): PlainTree {
  return new Copier(root, text, rules, listing).tree;
}

class Copier {
  readonly tree: PlainTree;
  private readonly flat: FlatTree;
  private readonly traits: GrammarTraits;
  private openScopes = 0;

  constructor(
    root: SyntaxNode,
    text: string,
    private readonly rules: StructureRules,
    private readonly listing: boolean,
  ) {
    const { hasError } = root;
    this.tree = { text, root: undefined, tokens: [], functions: [], classes: [], damaged: 0, hasError };
    this.flat = flatTreeOf(root);
    this.traits = traitsIn(root.tree.language, rules);
    this.tree.root = this.copy(0, undefined, this.traits.error);
    this.tree.functions = this.tree.functions.filter((node) => childAt(node, 'body'));
  }

  private copy(index: number, parent: PlainNode | undefined, outer: Traits): PlainNode | undefined {
    const { flat, tree, rules } = this;
    const traits = this.traits.types[flat.types[index] ?? 0] ?? this.traits.error;
    if (traits.isUnseen) return undefined;
    const start = flat.starts[index] ?? 0;
    const end = flat.ends[index] ?? 0;
    const isOutside = this.listing && this.openScopes === 0 && traits.isStatement;
    if (isOutside && !rules.functionSign.test(tree.text.slice(start, end))) return undefined;

    const { type, named } = traits;
    const field = named ? (this.traits.fields[flat.fields[index] ?? 0] ?? '') : '';
    const from = tree.tokens.length;
    const node: PlainNode = { type, field, named, parent, children: noChildren, start, end, from, to: from };
    if (traits.isFunction && flat.errors[index]) tree.damaged++;
    else if (traits.isFunction) tree.functions.push(node);
    if (traits.isClass) tree.classes.push(node);

    const isAtom = traits.isIdentifier || (traits.isLiteral && !rules.interpolated?.test(tree.text.slice(start, end)));
    if (named && !isAtom && flat.after[index] !== index + 1) this.copyChildren(index, node, traits);
    else if (start < end) this.addToken(node, traits, outer);
    if (traits.closesBlock) {
      // Without this, moving a statement out of a block would leave the tokens as they were.
      tree.tokens.push({ text: '}', kind: 'punctuation', start: node.end, end: node.end, binds: false });
    }
    node.to = tree.tokens.length;
    return node;
  }

  private copyChildren(index: number, node: PlainNode, traits: Traits): void {
    const { after } = this.flat;
    const scopes = Number(traits.isFunction || traits.isClass);
    this.openScopes += scopes;
    const end = after[index] ?? 0;
    for (let at = index + 1; at < end; at = after[at] ?? end) {
      const child = this.copy(at, node, traits);
      if (child) this.adopt(node, child);
    }
    this.openScopes -= scopes;
    const { children } = node;
    node.start = children[0]?.start ?? node.start;
    node.end = children.length > 0 ? (children[children.length - 1]?.end ?? 0) : node.start;
  }

  private addToken({ type, named, field, start, end }: PlainNode, traits: Traits, outer: Traits): void {
    const { text, tokens } = this.tree;
    const word = named || end - start !== type.length ? text.slice(start, end) : type;
    let kind = traits.kind ?? kindOfWord(word);
    if (kind === 'name') {
      const before = tokens.length > 0 ? tokens[tokens.length - 1] : undefined;
      const isAfterDot = before?.kind === 'punctuation' && (before.text === '.' || before.text === '?.');
      if (isAfterDot || type === 'property_identifier' || outer.labels === field) kind = 'member';
    }
    const binds = kind === 'name' && (outer.binds === '*' || outer.binds === field);
    tokens.push({ text: word, kind, start, end, binds });
  }

  private adopt(parent: PlainNode, child: PlainNode): void {
    const { tokens } = this.tree;
    const isLoneText = tokens.length === child.from + 1 && child.type === 'expression_statement';
    if (isLoneText && this.rules.emptyBlock && child.children[0]?.type === 'string') {
      tokens.pop();
      return;
    }
    const last = child.field === 'alternative' ? parent.children.at(-1) : undefined;
    if (last?.type === 'else') {
      // Java's grammar has no node for this clause.
      const clause = { ...child, type: 'else_clause', start: last.start, from: last.from, children: [last, child] };
      last.parent = child.parent = clause;
      parent.children.splice(-1, 1, clause);
    } else if (parent.children === noChildren) parent.children = [child];
    else parent.children.push(child);
  }
}
