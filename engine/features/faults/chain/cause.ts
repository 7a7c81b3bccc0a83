import type { LineSpan } from '../../../languages/line-span';
import type { Seen } from '../../../languages/step-record';
import type { ChainStep } from '../../../reports/chain';
import type { Step } from './replay';

/** A value or a decision that the failure depends on, at the statement that made it. */
export interface Cause {
  kind: ChainStep['kind'];
  path: string;
  line: number;
  /** The lines of its whole statement or declaration. */
  span: LineSpan;
  step?: Step;
  /** The variable, the function or the test of a branch, and the keys that lead on from it. */
  subject: string;
  focus: string[];
  value?: Seen;
  /** The value that it is a part of. */
  whole?: Seen;
  /** The tick at which it had that value. */
  tick: number;
  /** What the statement read for it. */
  inputs: Input[];
  links: Link[];
  /** For a decision: whether its test held. */
  held?: boolean;
}

export interface Input {
  text: string;
  value?: Seen;
  /** The object that was asked for a part which it does not have. */
  lacking?: { owner: string; key: string; value: Seen };
}

export interface Link {
  to: Cause;
  /** The record does not settle a `maybe`, so it counts for the ranking and is never told. */
  how: NonNullable<ChainStep['link']> | 'maybe';
}

export const pathText = (subject: string, keys: readonly string[]): string =>
  keys.reduce((text, key) => (/^[\p{L}_$#][\p{L}\d_$]*$/u.test(key) ? `${text}.${key}` : `${text}[${key}]`), subject);
