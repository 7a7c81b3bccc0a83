import type { Term } from '../../../languages/oracle-tree';
import type { Keyword, Token } from './tokens';

/** What the grammar was in the middle of when the tokens ran out. */
export interface Place {
  /** A `requirement` is a precondition's claim. */
  part: 'claim' | 'requirement' | 'guard' | 'alternative';
  /** The terms that a member could follow. */
  owners: Term[];
  /** What the clause under construction is about. */
  subject?: Term;
}

/** Thrown to leave the descent. They are made once, because an error's stack is slow to gather. */
export const ranOut = new Error('The tokens are the start of an oracle.');
export const illegal = new Error('No oracle starts with these tokens.');

export function must<T>(value: T | undefined | false): T {
  if (value === undefined || value === false) throw illegal;
  return value;
}

export class TokenStream {
  readonly place: Place = { part: 'claim', owners: [] };
  private at = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  get isSpent(): boolean {
    return this.at === this.tokens.length;
  }

  peek(ahead = 0): Token {
    const token = this.tokens[this.at + ahead];
    if (!token) throw ranOut;
    return token;
  }

  next(): Token {
    const token = this.peek();
    this.at++;
    this.place.owners = [];
    return token;
  }

  sees<Word extends Keyword>(words: readonly Word[], ahead = 0): Word | undefined {
    const token = this.peek(ahead);
    return token.kind === 'keyword' ? words.find((word) => word === token.word) : undefined;
  }

  take<Word extends Keyword>(...words: readonly Word[]): Word | undefined {
    const word = this.sees(words);
    if (word) this.next();
    return word;
  }
}
