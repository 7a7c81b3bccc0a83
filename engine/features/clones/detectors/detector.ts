import type { Origin } from '../../../reports/common';

/** One function or method, standing alone. */
export interface CodeFunction {
  /** Its ending gives the language. The file need not exist. */
  path: string;
  source: string;
}

export interface FunctionPair {
  a: CodeFunction;
  b: CodeFunction;
}

export interface Judgement {
  clone: boolean;
  /** The belief, from 0 to 1, that the two are clones. */
  score: number;
}

/** Whatever can say whether two functions are clones. */
export interface Detector {
  name: string;
  origin: Origin;
  /** The most pairs that one explanation may ask about. */
  budget: number;
  /** One answer a pair, in order; undefined where it has none. Rejects with a `ProblemError` if it cannot work. */
  judge(pairs: readonly FunctionPair[], signal?: AbortSignal): Promise<(Judgement | undefined)[]>;
}
