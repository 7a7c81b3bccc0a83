import type { StatementRole } from '../structure';

/** By a node's type, the field of the children that are meant, or `*` for all of them. */
type Fields = Readonly<Record<string, string>>;

/** What the shared code must know of one language's syntax tree. Strings are tree-sitter's node types. */
export interface StructureRules {
  functions: ReadonlySet<string>;
  /** Text that does not match holds no function. */
  functionSign: RegExp;
  /** A guess at where a file's last function ends, which spares parsing the tables of data after it. */
  functionsEnd?: (text: string) => number;
  classes: ReadonlySet<string>;
  /** Their named children are statements. */
  blocks: ReadonlySet<string>;
  /** The parts of a compound statement that have a header of their own. */
  clauses: ReadonlySet<string>;
  /** Any other statement is `plain`. */
  roles: Readonly<Record<string, StatementRole>>;
  /** Compound statements whose blocks can run without them. */
  unwrappable: ReadonlySet<string>;
  /** Statements that do not parse without their first kind of clause. */
  needClause: ReadonlySet<string>;
  /** Declarations that may clash once they leave their block. */
  blockScoped: ReadonlySet<string>;

  /** Each is one token, unless `interpolated` matches its text. */
  literals: ReadonlySet<string>;
  interpolated?: RegExp;
  /** Where a name is bound. */
  binders: Fields;
  /** Where a name is a label and no variable, though no dot comes before it. */
  labels: Fields;
  /** Where the target of an assignment is. */
  targets: Fields;
  /** Statements that declare their names to belong to an outer scope. */
  outerNames?: ReadonlySet<string>;
  calls: ReadonlySet<string>;
  /** The text of a value that nothing else refers to, so that changing it has no effect by itself. */
  freshValue: RegExp;

  /** Their named children are set apart by commas, and each can go. */
  lists: ReadonlySet<string>;
  binaries: ReadonlySet<string>;
  /** Where an expression can give way to `nothing`. */
  values: Fields;
  nothing: string;
  truth: string;
  /** What fills a block that indentation marks. A language with braces has none. */
  emptyBlock?: string;
  /** The text before and after a method's source that makes a file of it. */
  wrappers: readonly (readonly [string, string])[];
  /** The same for a run of statements. */
  blockWrapper: readonly [string, string];
}

export const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Turns `{ left: 'a b' }` into `{ a: 'left', b: 'left' }`. */
export function byType<Value extends string>(types: Partial<Record<Value, string>>): Record<string, Value> {
  const entries = Object.entries(types) as [Value, string][];
  return Object.fromEntries(entries.flatMap(([value, words]) => [...setOf(words)].map((type) => [type, value])));
}

export const isAt = (fields: Fields, parentType: string, field: string): boolean => {
  const wanted = fields[parentType];
  return wanted === '*' || wanted === field;
};
