import type { SyntaxNode } from '../../syntax/grammar';

type Types = ReadonlySet<string>;
/** By a node's type, the fields of two of its children. */
type Pairs = Readonly<Record<string, readonly [string, string]>>;

/** What the reader of flow must know of one language's syntax tree. Strings are tree-sitter's node types. */
export interface FlowRules {
  functions: Types;
  lambdas: Types;
  classes: Types;
  constructorName?: string;
  /** The name of the object that a method is called on. Without it, the method's first parameter is. */
  self?: string;
  /** Statements, clauses and blocks. */
  statement: RegExp;
  branches: Types;
  loops: Types;
  /** Their first child is the function's result. */
  results: Types;
  jumps: Types;
  /** Statements that declare their names to belong to an outer scope. Without them, only a declaration makes a local. */
  outerNames?: Types;

  names: Types;
  /** The owner and the member's name. */
  members: Pairs;
  /** The owner and the index. */
  indexes: Pairs;
  /** The field of what is called. */
  calls: Readonly<Record<string, string>>;
  /** They have the value of their first child, or of the child in the field `value`. */
  wrappers: Types;
  maps: Types;
  lists: Types;
  spreads: Types;
  /** The key and the value, in a map, a pattern or a list of arguments. */
  pairs: Pairs;
  /** The test, and then the values to choose from. */
  conditional(node: SyntaxNode): (SyntaxNode | null)[] | undefined;
  /** Nothing in them is read. */
  unread: RegExp;

  /** The target and the value. */
  assignments: Pairs;
  declarations: Types;
  /** The pattern or name, and its default. */
  defaults: Pairs;
}
