import type { Problem } from '../reports/common';

/** Ends a request early for a reason that the user can mend. Entry functions turn it into a report. */
export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(code: string, cause: string, cure: string) {
    super(`${cause} ${cure}`);
    this.problem = { code, cause, cure };
  }
}
