import type { Workspace } from '../workspace/workspace';
import type { LineSpan } from './line-span';
import type { Condition, Example, Member, Oracle, Term, ValueType } from './oracle-tree';

export type { Member };

/** What a language's doc comments promise, and the types that an assertion may use. */
export interface Contracts {
  /** Leaves out declarations that hold a syntax error. */
  outline(path: string, text: string): Promise<ContractOutline>;
  /** Where the type or base class that a file calls `name` may be declared, likeliest first. */
  locate(name: string, from: ContractOutline, workspace: Workspace): { path: string; name: string }[];
  /** A type of the standard library, by the name that a file gives it. */
  standardType(name: string, from: ContractOutline): TypeOutline | undefined;
  /** Asks a compiler for the types that a declaration does not spell out. It is slow, and runs no code of the project. */
  inferTypes?(
    target: DocumentedFunction,
    path: string,
    workspace: Workspace,
  ): { parameters: ValueType[]; result: ValueType } | undefined;
  /** Whether any text can be taken for a number, with no error for one that spells none. */
  readsNumbers?: boolean;
  /** The type that a word of a sentence names in a type test, such as `string` or `int`. */
  typeCalled(word: string): ValueType | undefined;
  /** Whether a file can name this exception, though the project does not declare it. */
  knowsException(name: string, from: ContractOutline): boolean;
  /** Whether a value of no declared type can be asked if it is empty, as `len` asks any container. */
  measuresAnything?: boolean;
  /** Whether `==` on two objects asks only if they are one, which is not what a comment means by "equal". */
  comparesIdentities?: boolean;
  /** Whether a test of `value` for the type `tested` compiles. `related` says that one is a subtype of the other. */
  mayTest(value: ValueType, tested: ValueType, related: boolean): boolean;
  notation(path: string): Notation;
}

export interface ContractOutline {
  path: string;
  /** A Java file's package. */
  packageName?: string;
  /** What each imported name stands for. Wildcard imports have the local name `*`. */
  imports: { local: string; module: string; name: string }[];
  types: TypeOutline[];
  /** All functions and methods but those within another function, in the order of the text. */
  functions: DocumentedFunction[];
}

export interface TypeOutline {
  /** With the types around it: `Map.Entry`. */
  name: string;
  type: ValueType;
  supertypes: ValueType[];
  isAbstract?: boolean;
  /** Public fields, properties and methods, whether or not they have side effects. */
  members: Member[];
}

/** Its span takes in decorators and annotations, but not a comment above them. */
export interface DocumentedFunction extends LineSpan {
  /** Its own name: `total`. A constructor has the name that it is declared by: `Cart`, `__init__`, `constructor`. */
  name: string;
  /** With the types around it: `Cart.total`. */
  qualifiedName: string;
  /** The type that declares it, whose `text` is its name with the types around it. */
  owner?: ValueType;
  /** A `getter` is read like a field. */
  role: 'function' | 'constructor' | 'getter';
  /** True if it needs no instance, so also for a function outside any class. */
  isStatic: boolean;
  isAbstract: boolean;
  isAsync: boolean;
  /** A Python name with a leading underscore is `private`, and a function that its module does not export `package`. */
  visibility: 'public' | 'protected' | 'package' | 'private';
  /** Without the receiver. */
  parameters: Parameter[];
  /** What awaiting it gives, if it is asynchronous. `void` for a constructor. */
  result: ValueType;
  /** Java's type variables, the owner's included, each with its first bound or `Object`. */
  typeVariables?: Record<string, string>;
  doc: DocPart[];
  examples?: DocExample[];
}

/** A call that a comment shows, with the value that it gives or the exception that it throws. */
export interface DocExample extends LineSpan, Omit<Example, 'node'> {
  exception?: string;
  /** For people, on one line. */
  text: string;
}

export interface Parameter {
  name: string;
  /** For a rest parameter, the type of the whole array or map. */
  type: ValueType;
  /** The source of its default value. */
  defaultValue?: string;
  /** Callers need not give it, though it has no default value. */
  mayBeLeftOut?: boolean;
  passing?: 'rest' | 'keyword' | 'keyword-rest';
}

/** The description, or one tag or entry of a section. */
export interface DocPart extends LineSpan {
  slot: 'description' | 'param' | 'return' | 'throws';
  /** The parameter or the exception. */
  name?: string;
  /** Free of markup, but for code, which stands between backticks. Line breaks are those of the source. */
  text: string;
  /** The file and type that it is inherited from, and what the parameters are called there. */
  inherited?: { path: string; owner: string; parameters: string[] };
}

/** What to write for the names in an oracle. Each is an expression that binds as tightly as a name. */
export interface Bindings {
  receiver?: string;
  result?: string;
  parameters?: Record<string, string>;
}

/** A variable that takes note of an input before the call, for an `unchanged` after it. */
export interface Kept {
  name: string;
  /** An expression that gives a text. */
  value: string;
  statement: string;
}

/** The oracle grammar in one language. What it prints needs no import. */
export interface Notation {
  /** Whether the language has `undefined` beside null. */
  hasUndefined: boolean;
  term(term: Term, bindings?: Bindings): string;
  condition(condition: Condition, bindings?: Bindings): string;
  /** What must stand before the call, for these conditions to be evaluated after it. */
  kept(conditions: Condition[], bindings?: Bindings): Kept[];
  /** One boolean expression. For `throws` it is the condition under which the exception is due. */
  expression(oracle: Oracle, bindings?: Bindings): string;
  /** A statement to paste. That for `throws` or `unchanged` holds a call, and the former needs the usual test library. */
  assertion(oracle: Oracle, target: DocumentedFunction, bindings?: Bindings): string;
}
