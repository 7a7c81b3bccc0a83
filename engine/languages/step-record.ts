import * as z from 'zod';

/** A plain value as the language writes it, or the number of an object. */
const seenSchema = z.union([z.string(), z.int()]);
export type Seen = z.infer<typeof seenSchema>;

const variablesSchema = z.record(z.string(), seenSchema);
export type Variables = z.infer<typeof variablesSchema>;

/** An object as it stands, sent when it is first seen and whenever it is seen to have changed. */
const objectSchema = z.object({
  is: z.literal('object'),
  id: z.int(),
  /** The tick at which it was last looked at. It changed after that. */
  since: z.int().optional(),
  /** It belongs to the tick before, whose variable was learned of only as it was read. */
  isLate: z.boolean().optional(),
  /** The name of its class. A plain list or map has none. */
  type: z.string(),
  shape: z.enum(['list', 'map', 'fields', 'opaque']),
  /** How to show it, where its parts would not do. */
  text: z.string().optional(),
  /** Pairs, since a key may be any text. */
  parts: z.array(z.tuple([z.string(), seenSchema])),
  /** How many parts it has, where a key that is none of them is truly missing. */
  size: z.int().optional(),
  /** Where its class is declared, if that is in the project. */
  file: z.string().optional(),
});
export type ObjectSeen = z.infer<typeof objectSchema>;

/** Each `enter`, `line` and `leave` is one tick. Other events belong to the tick that follows them. */
const stepEventSchema = z.discriminatedUnion('is', [
  objectSchema,
  z.object({
    is: z.literal('enter'),
    frame: z.int(),
    file: z.string(),
    /** A line of the function. With `column`, the place where its body starts. */
    line: z.int(),
    column: z.int().optional(),
    /** Empty for a lambda. */
    name: z.string(),
    variables: variablesSchema,
  }),
  /** A statement is about to run. The variables are at least those that it and the one before it name. */
  z.object({ is: z.literal('line'), frame: z.int(), line: z.int(), variables: variablesSchema }),
  z.object({
    is: z.literal('leave'),
    frame: z.int(),
    how: z.enum(['returned', 'yielded', 'raised']),
    value: seenSchema.optional(),
    variables: variablesSchema,
  }),
  z.object({ is: z.literal('sql'), text: z.string() }),
]);
export type StepEvent = z.infer<typeof stepEventSchema>;

/** What a probe saw of the statements that one test ran in the project's own code. */
export const stepRecordSchema = z.object({
  events: z.array(stepEventSchema),
  /** How many statements ran, recorded or not. */
  total: z.int(),
  /** Each with its place, where the runtime gives one. */
  warnings: z.array(z.object({ text: z.string(), file: z.string().optional(), line: z.int().optional() })),
});
export type StepRecord = z.infer<typeof stepRecordSchema>;

/** Which statements to record: at most so many, after the first `skip`. */
export interface StepWindow {
  skip: number;
  most: number;
}
