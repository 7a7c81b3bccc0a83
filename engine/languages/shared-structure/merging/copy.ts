import type { Original } from '../../merging';
import type { Span } from '../../structure';
import { bodyOf, extentOf } from '../functions';
import type { PlainNode } from '../plain-tree';
import { isStatement } from '../statements';
import { aboveComments, indentAt, lineEnd, lineNumber, startsLine } from './layout';
import { ancestors, descendants, holds, namedIn, refuse } from './nodes';
import { type Naming, Source } from './source';

/** The statements of one member of a group. */
export class Copy {
  /** The function that they are in. */
  readonly holder: PlainNode;
  readonly statements: PlainNode[];
  readonly span: Span;
  /** Its tokens, less those that formatters add and drop. */
  readonly leaves: PlainNode[];

  constructor(
    readonly original: Original,
    readonly source: Source,
  ) {
    const { rules } = source.dialect;
    const { functions } = source.tree;
    const holder = this.isWhole
      ? functions.find((node) => extentOf(node).start === original.start)
      : functions.findLast((node) => node.start < original.start && original.end <= node.end);
    if (!holder) refuse(`${original.name} is no longer where the scan found it.`, 'Scan again.');
    this.holder = holder;
    const body = bodyOf(holder);
    const isOwn = (node: PlainNode) => holds(original, node) && isStatement(node, rules);
    if (!this.isWhole) this.statements = descendants(body, isOwn).filter(isOwn);
    else this.statements = rules.blocks.has(body.type) ? namedIn(body) : [body];
    const [first, last] = [this.statements[0], this.statements.at(-1)];
    if (!first || !last) refuse(`${original.name} has no statements.`);
    this.span = { start: first.start, end: last.end };
    this.leaves = source.leaves
      .slice(first.from, last.to)
      .flatMap((leaf) => (leaf && !/^[,;]$/.test(leaf.type) ? [leaf] : []));
  }

  static async readAll(originals: readonly Original[], dialect: Naming): Promise<Copy[]> {
    const sources: Source[] = [];
    const copies: Copy[] = [];
    for (const original of originals) {
      const { path, text } = original;
      const source =
        sources.find((each) => each.path === path && each.text === text) ?? (await Source.read(path, text, dialect));
      sources.push(source);
      copies.push(new Copy(original, source));
    }
    return copies;
  }

  get isWhole(): boolean {
    return this.original.unit === 'function';
  }

  /** Its function's body is one expression, with no braces. */
  get isExpression(): boolean {
    return this.statements[0] === bodyOf(this.holder);
  }

  get indent(): string {
    return indentAt(this.source.text, this.span.start);
  }

  /** One level of its file's indentation. */
  get unit(): string {
    const { text } = this.source;
    const first = namedIn(bodyOf(this.holder))[0]?.start ?? 0;
    return (
      indentAt(text, first).slice(indentAt(text, this.holder.start).length) ||
      /^(\t| {2,4})(?=\w)/m.exec(text)?.[1] ||
      '    '
    );
  }

  /** Its whole lines, with the comments above and after it. Undefined if other code shares them. */
  get lines(): Span | undefined {
    const { text, tree } = this.source;
    const end = lineEnd(text, this.span.end);
    if (
      this.isExpression ||
      !startsLine(text, this.span.start) ||
      !/^\s*((#|\/\/).*)?$/.test(text.slice(this.span.end, end))
    )
      return undefined;
    const before = tree.tokens[(this.statements[0]?.from ?? 0) - 1]?.end ?? 0;
    // A docstring makes no token, and may hold lines that look like comments.
    const floor =
      before +
      Math.max(
        0,
        text.slice(before, this.span.start).search(/["'][^"']*$/) *
          Number(/"""|'''/.test(text.slice(before, this.span.start))),
      );
    return { start: aboveComments(text, this.span.start, floor), end };
  }

  /** Its nodes, less those of the functions within it. */
  get own(): PlainNode[] {
    return this.statements.flatMap((node) => descendants(node, ({ type }) => this.source.dialect.callable.test(type)));
  }

  /** The nodes around it, up to its function. */
  get around(): PlainNode[] {
    const all = this.statements[0] ? ancestors(this.statements[0]) : [];
    return all.slice(0, all.indexOf(this.holder));
  }

  /** For a sentence: `total (line 12)`. */
  at(node: Span): string {
    return `${this.original.name} (line ${lineNumber(this.source.text, node.start)})`;
  }
}
