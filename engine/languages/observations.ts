import * as z from 'zod';
import { locationSchema } from '../reports/common';
import { effectKindSchema, runOutcomeSchema } from '../reports/run';
import { valuePathSchema } from './value-paths';
import { valuePlanSchema } from './value-plans';

export const spanSchema = locationSchema.omit({ file: true });
export type Span = z.infer<typeof spanSchema>;

/** A value by its structure. A stand-in is its key, so equal snapshots mean equal values on two sides. */
export type Snapshot = string | { type: string; shape?: z.infer<typeof shapeSchema>; entries: [string, Snapshot][] };
/** An object has none. Its entries are its fields. */
const shapeSchema = z.enum(['sequence', 'mapping', 'set']);
/** A verdict reads thousands of these trees, and a recursive schema would copy each one. */
export const snapshotSchema = z.custom<Snapshot>(isSnapshot);

function isSnapshot(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'string';
  const { type, shape, entries }: Partial<Record<string, unknown>> = { ...value };
  const isEntry = (each: unknown) => Array.isArray(each) && typeof each[0] === 'string' && isSnapshot(each[1]);
  const hasShape = shape === undefined || shapeSchema.options.some((each) => each === shape);
  return typeof type === 'string' && hasShape && Array.isArray(entries) && entries.every(isEntry);
}
const snapshotsSchema = z.record(z.string(), snapshotSchema);

/** Starts the snapshot of a callback that failed in a way that its code did not ask for. */
export const accident = 'a failure with';

/** A value that was built, or, where it has `options`, the answer to a question about a stand-in. */
const choiceSchema = z.object({
  key: z.string(),
  /** Missing for an argument, a missing name and the like. */
  path: valuePathSchema.optional(),
  slot: z.string(),
  value: valuePlanSchema,
  line: z.int(),
  options: z.array(valuePlanSchema).optional(),
  /** The code got it inside a promise. */
  isPromised: z.boolean().optional(),
});
export type Choice = z.infer<typeof choiceSchema>;

/** `call`, `query`, `set`, `unset` and `await` concern stand-ins. A `query` is a call that is made for its answer. */
const eventSchema = z.object({
  kind: z.union([effectKindSchema, z.enum(['call', 'query', 'set', 'unset', 'await', 'log', 'yield'])]),
  target: z.string(),
  arguments: z.array(z.tuple([z.string(), snapshotSchema])),
  /** By place: what the run had assigned, at that moment, to the stand-ins that the call was handed. */
  held: snapshotsSchema.optional(),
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
  /** The part of `output` that went to standard error. */
  errorOutput: z.string(),
  /** Real definitions that failed, so that their names were invented. */
  notices: z.array(z.string()).optional(),
  /** For a program that is a function: the numbers that met in a comparison. A `site` is listed once, where they came closest. */
  compared: z
    .array(z.object({ line: z.int(), site: z.int().optional(), left: z.number(), right: z.number() }))
    .optional(),
  /** By key: the source that makes each real object, and then the calls that it was taken through. */
  constructed: z.record(z.string(), z.array(z.string())).optional(),
  /** The keys of the `instance` choices that came out as plain data, such as an object literal or a date. */
  plain: z.array(z.string()).optional(),
  /** For a language that needs them: the types of those keys, and of the `result`. */
  declared: z.record(z.string(), z.string()).optional(),
  /** The statements that those sources need, such as `import pandas as pd`. */
  imports: z.array(z.string()).optional(),
  /** What the call has to be made within, such as a web request, each as a context manager. */
  contexts: z.array(z.string()).optional(),
  /** How that function was called, if code outside it could do the same. A `prefix` is such as `limit=` or `*`. */
  call: z
    .object({
      /** The key of the instance whose method it is. */
      receiver: z.string().nullable(),
      arguments: z.array(z.object({ key: z.string(), prefix: z.string() })),
      /** What stands before the brackets, less the instance. */
      name: z.string().optional(),
      form: z.enum(['plain', 'property', 'generator', 'coroutine', 'constructor']),
      /** What it takes to get at the result, where the form does not say. */
      reading: z.enum(['async-items', 'context', 'async-context']).optional(),
    })
    .nullish(),
  /** Afterwards, for such a program. */
  state: z
    .object({
      result: snapshotSchema,
      /** The result had to be awaited. */
      awaited: z.boolean(),
      /** The key of the mutable argument that is itself the result, not a copy of it. */
      returnedArgument: z.string().nullable(),
      /** By key: the objects among the inputs that the result holds, not copies of them, with where it does. */
      sharedParts: z.record(z.string(), z.string()).optional(),
      arguments: snapshotsSchema,
      /** Those that the run changed. */
      globals: snapshotsSchema,
      /** By key. */
      invented: snapshotsSchema,
      /** The invented values that the run changed, as they were at first. */
      altered: snapshotsSchema,
      /** What the anonymous functions that it handed on give for stand-ins, by where they went. */
      callbacks: snapshotsSchema,
      /** What could be seen after each later step, such as a click or a call of a public method, by occasion. */
      views: snapshotsSchema.optional(),
      /** The edited classes' objects with their private fields. `isShared`: another edited method helped to make them. */
      inside: z.object({ before: snapshotsSchema, after: snapshotsSchema, isShared: z.boolean() }).optional(),
      /** The first version goes through a collection that keeps no order, so it promises none of its own. */
      isOrderedByChance: z.boolean().optional(),
      /** By its text: what each statement ran under, such as `a lock`. Empty for nothing. */
      guarded: z.record(z.string(), z.string()).optional(),
      /** Once those have been called. `assigned` holds what was set on stand-ins. */
      afterCallbacks: z
        .object({
          globals: snapshotsSchema,
          invented: snapshotsSchema,
          altered: snapshotsSchema,
          assigned: z.array(eventSchema),
        })
        .optional(),
    })
    .optional(),
});

/** Null where evaluating the condition failed, or where a stand-in gave the answer. */
const truthsSchema = z.array(z.boolean().nullable());

const assertedSchema = z.object({
  /** How many of the choices had been made when the call began. */
  inputs: z.int(),
  before: truthsSchema,
  after: truthsSchema,
  /** The `after` conditions on the result and on a copy of the inputs, which the call never saw. */
  untouched: truthsSchema,
  /** Why one of the `after` conditions could not be evaluated. */
  afterError: z.string().optional(),
  /** The class of the exception and its bases, under each name that they have. `home` is where a test imports one from. */
  lineage: z.array(z.object({ name: z.string(), home: z.string().optional() })),
  /** The exception speaks of the surroundings or of unsuitable inputs, such as a lack of memory. */
  misfit: z.boolean().optional(),
  /** It came only when the result was read, as a generator's does. */
  late: z.boolean().optional(),
  /** The result is lazy, and was not read to its end. */
  unfinished: z.boolean().optional(),
  /** An input may be none that a caller could have, as where its type could not be resolved. */
  isUnsure: z.boolean().optional(),
});
export type Asserted = z.infer<typeof assertedSchema>;

export const factSchema = z.object({
  expression: z.string(),
  literal: z.string(),
  /** The same for two values that an assertion takes for equal. */
  likeness: z.string(),
});

export const observationSchema = z.object({
  outcome: runOutcomeSchema,
  detail: z.string().nullish(),
  line: z.int().nullish(),
  /** It was the plan's `steps` that ended it. */
  outOfSteps: z.boolean().optional(),
  /** It was the plan's `seconds`, or a wait for something that never came. */
  outOfTime: z.boolean().optional(),
  exception: z
    .object({
      type: z.string(),
      message: z.string(),
      deliberate: z.boolean(),
      /** `intended`: by an assertion or the plan. `misfit`: a value had the wrong type. `stand-in`: an invented value was unreal. */
      origin: z.enum(['intended', 'misfit', 'stand-in']).nullish(),
      /** The lines of the file's calls that it passed through. */
      callingLines: z.array(z.int()).optional(),
    })
    .optional(),
  /** The kinds of value that the exception's message complains of, and values that it suggests. */
  advice: z.object({ blamed: z.array(z.string()), wanted: z.array(valuePlanSchema) }).optional(),
  /** Statements of the outline that completed without error. */
  completed: z.array(z.int()),
  /** How the parts of conditions came out: twice a part's number, and 1 more where it was true. */
  decided: z.array(z.int()).optional(),
  /** Statements that share a line with another, and started but never completed. */
  failed: z.array(z.int()),
  /** In the order in which they were made. */
  choices: z.array(choiceSchema),
  /** What slipped past the stand-ins and was refused. */
  refused: z.array(z.string()).optional(),
  /** What the run could not observe, so that two which agree say little, and the cure. */
  unobserved: z.string().optional(),
  /** With nothing supplied: the code read a name that does not exist, even if it then caught the error. */
  metMissingName: z.boolean().optional(),
  /** For a run that only read a database: whether any query gave a row. */
  foundRows: z.boolean().nullish(),
  /** A pin whose expression failed. */
  badPin: z.object({ key: z.string(), error: z.string() }).nullish(),
  /** For a program with `asserts`, once its function has been called. */
  asserted: assertedSchema.optional(),
  /**
   * For a plan that `surveys`: what a test could assert after the call. In an expression, `$result`, `$thrown` and
   * `$printed` stand for what came of it, and a `$` before a key for that input.
   */
  facts: z.array(factSchema).optional(),
  /** It worked on frames or a database, which takes as long as several runs. */
  isHeavy: z.boolean().optional(),
  /** The last of the plan's `calls` that could be made. */
  called: z.int().nullish(),
  /** Missing unless the plan asked for them and the interpreter survived. */
  details: detailsSchema.optional(),
});
export type Observation = z.infer<typeof observationSchema>;
