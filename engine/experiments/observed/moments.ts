import type { RunPlan } from '../../languages/value-plans';

/** When a call is made again, and so with which random numbers. */
export type Moment = Required<Pick<RunPlan, 'elsewhen' | 'secondsLater'>>;

/** Every field of a date changes by it. */
const someYears = 100_003_333.337;
/** It passes over no day, and comes to every hour. */
const nearlyADay = 82_861;

export const yearsOn = (elsewhen: number): Moment => ({ elsewhen, secondsLater: elsewhen * someYears });

/** Runs begin in January of a leap year, so these meet every date, if all are in one time zone. */
export const wholeYear: Moment[] = Array.from({ length: 385 }, (_, day) => ({
  elsewhen: 2 + 2 * day,
  secondsLater: day * nearlyADay,
}));

export const mayReadClockOrChance = (source: string): boolean =>
  /\b(now|today|utcnow|time|Calendar|currentTimeMillis|nanoTime|[Rr]andom\w*|uuid\w*|UUID)\b\s*[.(]|\bDate\(\)/.test(
    source,
  );
