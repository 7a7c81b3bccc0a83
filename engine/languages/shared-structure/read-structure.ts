import { type Grammar, loadGrammar } from '../../syntax/grammar';
import type {
  FileStructure,
  FoundFunction,
  FunctionStructure,
  FunctionTokens,
  Removal,
  Span,
  Structure,
  StructureReader,
} from '../structure';
import { applyRemoval } from './apply-removal';
import { dependenceOf } from './dependence';
import { bodyOf, extentOf, qualifiedName, tokensOf } from './functions';
import { looksLikeVariable, outlineOf } from './outline';
import { partsOf } from './parts';
import { copyTree, type PlainNode, type PlainTree } from './plain-tree';
import { planRemoval } from './plan-removal';
import type { StructureRules } from './rules';
import { countStatements, ownTokens, statementsOf } from './statements';

/** Makes a language's `Structure` from its table. */
export function structureFrom(rules: StructureRules, grammarOf: (path: string) => string): Structure {
  const readers = new Map<Grammar, StructureReader>();
  return {
    async load(path) {
      const grammar = await loadGrammar(grammarOf(path));
      const reader = readers.get(grammar) ?? new TableReader(grammar, rules);
      readers.set(grammar, reader);
      return reader;
    },
  };
}

/** A function that stands alone. Its source starts at `shift` in the text of its tree. */
interface Lone {
  tree: PlainTree;
  node: PlainNode;
  shift: number;
  /** The source is the body alone, and the function around it is made up. */
  isBlock?: boolean;
}

const mostRemembered = 16;

class TableReader implements StructureReader {
  /** An explanation removes code from the same two functions hundreds of times. */
  private readonly remembered = new Map<string, Lone | undefined>();

  constructor(
    private readonly grammar: Grammar,
    private readonly rules: StructureRules,
  ) {}

  functions(text: string): FileStructure {
    const cut = this.rules.functionsEnd?.(text) ?? text.length;
    // A wrong guess cuts a string or a bracket, and so does not parse.
    const head = cut < text.length / 2 ? this.parse(text.slice(0, cut + 1), true) : undefined;
    const tree = head && !head.hasError ? head : this.parse(text, true);
    let line = 1;
    let position = 0;
    const linesIn = (start: number, end: number) => {
      let count = 0;
      for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
      return count;
    };
    const functions = tree.functions.map((node): FoundFunction => {
      const { start, end, from } = extentOf(node);
      line += linesIn(position, start);
      position = start;
      return {
        name: qualifiedName(tree, node, this.rules),
        start,
        end,
        startLine: line,
        endLine: line + linesIn(start, end),
        tokens: tokensOf(tree, node),
        bodyStart: bodyOf(node).from - from,
        countStatements: () => countStatements(node, this.rules),
      };
    });
    return { functions, damaged: tree.damaged, hasError: tree.hasError, outline: () => outlineOf(tree, this.rules) };
  }

  read(source: string): FunctionTokens | undefined {
    const lone = this.lone(source);
    if (!lone) return undefined;
    const { tree, node, shift } = lone;
    const bodyStart = bodyOf(node).from - extentOf(node).from;
    const tokens = tokensOf(tree, node, shift);
    if (!lone.isBlock) return { name: qualifiedName(tree, node, this.rules), tokens, bodyStart };
    for (const [at, token] of tokens.entries()) if (looksLikeVariable(token, tokens[at + 1])) token.kind = 'local';
    return { name: '(block)', tokens, bodyStart };
  }

  analyse(source: string): FunctionStructure | undefined {
    const [lone, read] = [this.lone(source), this.read(source)];
    if (!lone || !read) return undefined;
    const { tree, node, shift } = lone;
    const nodes = statementsOf(node, this.rules);
    // The code after a block may use whatever it sets.
    const dependence = dependenceOf(tree, node, read.tokens, nodes, this.rules).map((each) =>
      lone.isBlock ? { ...each, core: !each.isLogging } : each,
    );
    const statements = nodes.map((statement, index) => ({
      ...moved(statement.node, -shift),
      role: statement.role,
      tokens: ownTokens(statement).map((token) => token - extentOf(node).from),
      parent: statement.parent && nodes.indexOf(statement.parent),
      ...(dependence[index] ?? { needs: [], core: true, isLogging: false, isPrinting: false }),
      parts: partsOf(statement, this.rules).map((part) => moved(part, -shift)),
    }));
    return { ...read, statements };
  }

  remove(source: string, marked: readonly Span[]): Removal {
    const lone = marked.length > 0 ? this.lone(source) : undefined;
    if (!lone) return { source, removed: [] };
    const { tree, node, shift } = lone;
    const spans = marked.map((span) => moved(span, shift));
    const whole = planRemoval(tree, statementsOf(node, this.rules), spans, this.rules);
    const root = extentOf(node);
    // The parser has the last word: a plan that it refuses gives way to a more careful one.
    for (const plan of [whole, { ...whole, parts: [] }, { ...whole, parts: [], unwrapped: new Set<never>() }]) {
      const { text, removed } = applyRemoval(tree, root, plan, this.rules);
      const mutant = lone.isBlock
        ? this.unwrap(tree.text.slice(0, root.start) + text + tree.text.slice(root.end))
        : source.slice(0, root.start - shift) + text + source.slice(root.end - shift);
      if (this.lone(mutant)) return { source: mutant, removed: removed.map((span) => moved(span, -shift)) };
    }
    return { source, removed: [] };
  }

  private lone(source: string): Lone | undefined {
    const lone = this.remembered.has(source)
      ? this.remembered.get(source)
      : (this.parseBlock(source) ?? this.parseLone(source));
    this.remembered.delete(source);
    this.remembered.set(source, lone);
    const [oldest = ''] = this.remembered.keys();
    if (this.remembered.size > mostRemembered) this.remembered.delete(oldest);
    return lone;
  }

  private parseBlock(source: string): Lone | undefined {
    if (!/^[ \t]/.test(source)) return undefined;
    const [before, after] = this.rules.blockWrapper;
    const tree = this.parse(before + source + after);
    const [node, inner] = tree.functions;
    if (!node || tree.hasError || (tree.tokens.at(-1)?.start ?? 0) > Math.max(node.end, before.length) + after.length)
      return undefined;
    const statements = bodyOf(node).children.filter(({ named }) => named);
    const isOneFunction =
      inner && statements.length === 1 && [extentOf(inner), extentOf(inner).parent].includes(statements[0]);
    return isOneFunction ? undefined : { tree, node, shift: before.length, isBlock: true };
  }

  private unwrap(wrapped: string): string {
    const [before, after] = this.rules.blockWrapper.map((text) => text.trim());
    const body = wrapped.slice(before?.length, wrapped.trimEnd().length - (after?.length ?? 0));
    return body
      .replace(/^\s*\n/, '')
      .trimEnd()
      .replace(/^(?![ \t])/, ' ');
  }

  private parseLone(source: string): Lone | undefined {
    for (const [before, after] of this.rules.wrappers) {
      const tree = this.parse(before + source + after);
      const [node] = tree.functions;
      const isWhole =
        node &&
        !tree.tokens
          .slice(node.to)
          .some(({ start, kind }) => kind !== 'punctuation' && start < before.length + source.length);
      if (node && isWhole && !tree.hasError) {
        // The wrapper's class is no part of the function's name.
        extentOf(node).parent = undefined;
        return { tree, node, shift: before.length };
      }
    }
    return undefined;
  }

  private parse(text: string, listing = false): PlainTree {
    return this.grammar.read(text, (root) => copyTree(root, text, this.rules, listing));
  }
}

const moved = ({ start, end }: Span, by: number): Span => ({ start: start + by, end: end + by });
