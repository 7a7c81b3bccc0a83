/** A small edit to a file. */
export interface Mutation {
  /** Offsets in the file's text. */
  start: number;
  end: number;
  text: string;
  description: string;
  /** How often an edit of this kind is the true fix: 1 for an operator's likeliest swap, more for a telltale slip. */
  likelihood: number;
  /** It changes nothing for most inputs, so the slip that it mends gets past most tests. */
  isSubtle?: boolean;
  /** It changes much, which makes it a good test of the tests, but the slip that it mends is rare. */
  isRare?: boolean;
  /** What a failing run must have for the edit to mend it. */
  needs?: Need;
  /** It is meant for code that has a slip, and is no way to break sound code. */
  onlyMends?: boolean;
}

/** `of` holds pieces of the statement, as they are written. */
export type Need =
  /** The two are equal; they differ but are of one type; or the one is zero or empty. */
  | { is: 'tie' | 'likeness' | 'emptiness'; of: string[] }
  /** Texts that differ only in case, or one with spaces around it. */
  | { is: 'case' }
  | { is: 'padding' };
