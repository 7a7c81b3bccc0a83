import * as z from 'zod';
import { locationSchema } from '../reports/common';
import { effectKindSchema, runOutcomeSchema } from '../reports/run';
import { valuePlanSchema } from './value-plans';

export const spanSchema = locationSchema.omit({ file: true });
export type Span = z.infer<typeof spanSchema>;

/** A value by its structure. A stand-in is its key, so equal snapshots mean equal values on two sides. */
export type Snapshot = string | { type: string; entries: [string, Snapshot][] };
const snapshotSchema: z.ZodType<Snapshot> = z.lazy(() =>
  z.union([z.string(), z.object({ type: z.string(), entries: z.array(z.tuple([z.string(), snapshotSchema])) })]),
);
const snapshotsSchema = z.record(z.string(), snapshotSchema);

/** A value that was built, or, where it has `options`, the answer to a question about a stand-in. */
const choiceSchema = z.object({
  key: z.string(),
  slot: z.string(),
  value: valuePlanSchema,
  line: z.int(),
  options: z.array(valuePlanSchema).optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

/** `call`, `set`, `unset` and `await` concern stand-ins. */
const eventSchema = z.object({
  kind: z.union([effectKindSchema, z.enum(['call', 'set', 'unset', 'await', 'log', 'yield'])]),
  target: z.string(),
  arguments: z.array(z.tuple([z.string(), snapshotSchema])),
  /** For people. */
  text: z.string(),
  line: z.int(),
});
export type RunEvent = z.infer<typeof eventSchema>;

const detailsSchema = z.object({
  injected: z.array(
    z.object({
      /** The expression's text, by which it can be pinned. */
      key: z.string(),
      identity: z.string(),
      span: spanSchema,
      value: z.string(),
      origin: z.enum(['predicted', 'model', 'pinned']),
    }),
  ),
  computed: z.array(z.object({ statement: z.int(), name: z.string(), value: z.string() })),
  /** In order. */
  events: z.array(eventSchema),
  output: z.string(),
  /** What slipped past the stand-ins and was refused. */
  refused: z.array(z.string()),
  /** Afterwards, for a program that is a function. `invented` holds the mutable invented values, by key. */
  state: z
    .object({ result: snapshotSchema, arguments: snapshotsSchema, globals: snapshotsSchema, invented: snapshotsSchema })
    .optional(),
});

export const observationSchema = z.object({
  outcome: runOutcomeSchema,
  detail: z.string().nullish(),
  line: z.int().nullish(),
  /** It was the plan's `steps` that ended it. */
  outOfSteps: z.boolean().optional(),
  /** It was the plan's `seconds`, or a wait for something that never came. */
  outOfTime: z.boolean().optional(),
  exception: z.object({ type: z.string(), message: z.string(), deliberate: z.boolean() }).optional(),
  /** The kinds of value that the exception's message complains of, and values that it suggests. */
  advice: z.object({ blamed: z.array(z.string()), wanted: z.array(valuePlanSchema) }).optional(),
  /** Statements of the outline that completed without error. */
  completed: z.array(z.int()),
  /** Statements that share a line with another, and started but never completed. */
  failed: z.array(z.int()),
  /** In the order in which they were made. */
  choices: z.array(choiceSchema),
  /** The last of the plan's `calls` that could be made. */
  called: z.int().nullish(),
  /** Missing unless the plan asked for them and the interpreter survived. */
  details: detailsSchema.optional(),
});
export type Observation = z.infer<typeof observationSchema>;
