/** A statement at the top of a file or of a module's wrapper, or a member of a large object, or class with no base. */
export interface TopStatement {
  /** Offsets in the text. It starts where the one before it ends, and so takes in its comments. */
  start: number;
  end: number;
  /** The names that it may bind, or whose values it may fill in. Too many do no harm. */
  names: string[];
  /** Its sort of syntax. One statement of a sort can say something of the whole file, as an export does. */
  sort: string;
  /** The text is not valid, or means something else, without it. */
  isNeeded: boolean;
  /** It is an entry of a literal, with its comma, and nothing may take its place. */
  isEntry?: boolean;
}

/** One statement at the top of a text. A wrapper or a class may have many parts: its head, what it holds, and its tail. */
export interface Outermost {
  parts: TopStatement[];
  hasError: boolean;
}

/** Cuts a file into statements, so that work on a large one can leave most of them out. */
export interface TopLevel {
  /** The text may break off anywhere. */
  read(text: string): Outermost[];
  /** The names that a piece of code may read. Too many do no harm. */
  mentions(code: string): string[];
  /** Takes the place of a statement that is left out, so that those around it do not run together. */
  filler: string;
}

export const wordsIn = (code: string): string[] => code.match(/[\p{ID_Continue}$]+/gu) ?? [];

/** A shorter class or wrapper is not worth cutting up. */
export const leastOpened = 10_000;
/** As a name: the statement may run though nothing names it, as a constructor does. */
export const always = '<always>';
/** As a mention: the code hands its object on, or looks into it, so that any method may be called. */
export const anyMethod = '<any method>';
