import type { Origin } from '../../../reports/common';
import type { Question } from '../grammar/scope';
import type { Token } from '../grammar/tokens';

/** The tokens of one oracle. */
export interface Reading {
  tokens: readonly Token[];
  confidence?: number;
  /** Where another scorer stood in. */
  scorer?: Scorer;
}

/** Decides whether a sentence holds oracles, and chooses their tokens among the legal ones. */
export interface Scorer {
  readonly name: string;
  readonly origin: Origin;
  /** Hears all of a function's sentences before any is read. */
  prepare?(questions: Question[]): Promise<void>;
  read(question: Question): Promise<Reading[]> | Reading[];
}
