import { lineSuspicion } from '../confirmation/plan-edits';
import type { Placed } from '../report/final-order';

/** The code that the chain should lead to, if the failure depends on it. */
export interface Destination {
  path: string;
  startLine: number;
  endLine: number;
  /** From 0 to 1, or more for a line that an experiment has singled out. */
  weightOf(line: number): number;
}

export function destinationOf({ suspect, fix }: Placed): Destination {
  const { path, location } = suspect.unit;
  const { startLine = 0, endLine = 0 } = fix?.edit.location ?? {};
  const weightOf = (line: number) => (startLine <= line && line <= endLine ? 3 : lineSuspicion(suspect, line));
  return { path, startLine: location.startLine, endLine: location.endLine, weightOf };
}
