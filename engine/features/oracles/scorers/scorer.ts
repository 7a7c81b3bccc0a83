import type { Origin } from '../../../reports/common';
import type { Question } from '../grammar/scope';
import type { Token } from '../grammar/tokens';

/** The tokens of one oracle. */
export interface Reading {
  tokens: readonly Token[];
  confidence?: number;
}

/** Decides whether a sentence holds oracles, then chooses their tokens one by one among the legal ones. */
export interface Scorer {
  readonly name: string;
  readonly origin: Origin;
  read(question: Question): Promise<Reading[]> | Reading[];
}
