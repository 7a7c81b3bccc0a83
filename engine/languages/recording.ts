import * as z from 'zod';
import type { LineSpan } from './line-span';
import { snapshotSchema } from './observations';

/** Asks a test session to record what crosses the boundary of some functions of one overlaid file. */
export interface Recording {
  file: string;
  functions: LineSpan[];
  /** The first lines of the statements that runs should be seen to try. */
  changedLines: number[];
  /** Lines of the first function, whose `steps` its calls are to hold. */
  traced?: LineSpan;
  /** Seeds the random numbers of each test. */
  seed: number;
}

export type Change =
  | { kind: 'set'; value: number | string | boolean }
  /** Takes an item out of its sequence. */
  | { kind: 'drop' }
  | { kind: 'empty' }
  /** Moves on among the members of an enumeration. */
  | { kind: 'next'; steps: number };

/** One small change to what a test hands to one call. */
export interface Variation {
  /** The function's place among those recorded. */
  watch: number;
  /** The call's place among that function's. */
  call: number;
  input: number;
  /** The labels of the input's snapshot that lead to the part. */
  path: string[];
  change: Change;
}

const namedSchema = z.array(z.tuple([z.string(), snapshotSchema]));

/**
 * In these snapshots, a label that starts with `_` is hidden from callers, and one in brackets cannot be varied.
 * Square brackets also keep a part out of sight unless it differs.
 * `(unseen)` is a part that the probe could not look into, and `(not loaded)` one that matches anything.
 */
const liveCallSchema = z.object({
  watch: z.int(),
  isVaried: z.boolean(),
  /** A method's instance comes first. */
  inputs: namedSchema,
  ending: z.enum(['returned', 'raised', 'unfinished']),
  result: snapshotSchema.optional(),
  error: z.object({ type: z.string(), message: z.string(), deliberate: z.boolean() }).optional(),
  /** A traced statement starts, reads variables, may print, may come to a value that it assigns or returns, and is done.
   * The `name` of a start tells the statements of one line apart. */
  steps: z
    .array(
      z.object({
        line: z.int(),
        kind: z.enum(['start', 'read', 'value', 'output', 'done']),
        name: z.string(),
        value: z.string().optional(),
      }),
    )
    .optional(),
  inputsAfter: namedSchema.default([]),
  /** What it printed, and the databases and module variables that it could have changed. */
  outside: z.record(z.string(), snapshotSchema).default({}),
});
export type LiveCall = z.infer<typeof liveCallSchema>;

export const recordedSchema = z.object({
  /** The first few of each function, in the order in which they began. */
  calls: z.array(liveCallSchema),
  /** For the changed lines: each statement, each part of a condition both ways, and each ordering at its bound. */
  goals: z.array(z.object({ line: z.int(), isMet: z.boolean() })),
  /** The two sides of those orderings. */
  compared: z.array(z.tuple([z.number(), z.number()])),
});
export type Recorded = z.infer<typeof recordedSchema>;
