/** A function's tokens and statements, as clone detection reads and removes them. */
export interface Structure {
  /** The path's ending picks the dialect. The file is not read. */
  load(path: string): Promise<StructureReader>;
}

export interface StructureReader {
  /** A file's functions, outer ones first. `damaged` counts those left out because they do not parse. */
  functions(text: string): FileStructure;
  /**
   * Reads the source of one function or method, standing alone, or an indented run of statements as the body of one.
   * Undefined if it is neither, or does not parse.
   */
  read(source: string): FunctionTokens | undefined;
  /** As `read`, with the statements and what depends on what. */
  analyse(source: string): FunctionStructure | undefined;
  /**
   * Takes the marked code out of a function, as far as whole statements and parts allow, so that the rest parses.
   * A block whose header goes hands its remaining statements to the block around it.
   */
  remove(source: string, marked: readonly Span[]): Removal;
}

export interface FileStructure {
  functions: FoundFunction[];
  damaged: number;
  hasError: boolean;
  outline(): FileOutline;
}

/** Offsets in a text, and the tokens from `from` up to, but not including, `to`. */
interface Stretch extends Span {
  from: number;
  to: number;
}

export interface FileOutline {
  /** A run of statements is read without its function, so any name that looks like a variable is `local`. */
  tokens: Token[];
  /** The statements within functions, in the order of the text. Each names others by index, or by -1. */
  steps: (Stretch & { parent: number; previous: number })[];
  /** The tokens of each are those of its body. */
  classes: (Stretch & { name: string })[];
}

/** Offsets in a text, in UTF-16 units. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface FunctionTokens {
  /** With the classes and functions around it: `Cart.total`. */
  name: string;
  tokens: Token[];
  /** The index of the body's first token. */
  bodyStart: number;
}

/** Its offsets, and those of its tokens, are in the file. */
export interface FoundFunction extends FunctionTokens, Span {
  startLine: number;
  endLine: number;
  countStatements(): number;
}

/** `local` is a name that the function binds, `member` follows a dot, and `name` is any other. */
export type TokenKind = 'local' | 'name' | 'member' | 'literal' | 'keyword' | 'operator' | 'punctuation';

/** Comments and docstrings make no tokens. A block that indentation marks ends with a `}` of no width. */
export interface Token extends Span {
  text: string;
  kind: TokenKind;
}

export interface FunctionStructure extends FunctionTokens {
  /** In the order of the text, so a block's header comes before what it holds. */
  statements: Statement[];
}

export type StatementRole = 'plain' | 'exit' | 'jump' | 'branch' | 'loop' | 'guard' | 'handler' | 'definition';

/** A statement, or a clause such as `else` or `catch`. Its span takes in the blocks that it opens. */
export interface Statement extends Span {
  role: StatementRole;
  /** The indices of its own tokens, which leaves out those of the statements within it. */
  tokens: number[];
  /** The statement that controls whether it runs. */
  parent: number | undefined;
  /** The statements that give a value to a local name that it reads. */
  needs: number[];
  /** Whether the function's result or effects depend on it. */
  core: boolean;
  isLogging: boolean;
  isPrinting: boolean;
  /** The pieces that can go while the statement stays: arguments, operands, links of a chain. */
  parts: Span[];
}

export interface Removal {
  source: string;
  /** What went, in the offsets of the original source. */
  removed: Span[];
}
