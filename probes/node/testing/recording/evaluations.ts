import type { Evaluation } from '../../../../engine/reports/trials';
import { show } from './values';

const keptAtEachEnd = 50;

/** Keeps what an expression that the engine put into the code came to: the first times, and the latest. */
export class Evaluations {
  private readonly kept: Evaluation[] = [];
  private times = 0;

  note(value: unknown): void {
    this.keep({ time: ++this.times, value: show(value) });
  }

  fail(error: unknown): void {
    this.keep({ time: ++this.times, error: show(error) });
  }

  /** What follows belongs to the next result. */
  take(): Evaluation[] | undefined {
    this.times = 0;
    return this.kept.length > 0 ? this.kept.splice(0) : undefined;
  }

  private keep(evaluation: Evaluation): void {
    if (this.kept.length === 2 * keptAtEachEnd) this.kept.splice(keptAtEachEnd, 1);
    this.kept.push(evaluation);
  }
}
