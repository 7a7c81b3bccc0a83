import * as z from 'zod';

export const plainTypeSchema = z.enum(['none', 'bool', 'int', 'float', 'str', 'bytes', 'list', 'tuple', 'set', 'dict']);
export type PlainType = z.infer<typeof plainTypeSchema>;

const intSchema = z.object({ kind: z.literal('int'), value: z.number() });
const strSchema = z.object({ kind: z.literal('str'), value: z.string() });
const keySchema = z.discriminatedUnion('kind', [intSchema, strSchema]);

/** How to build one value. A container's contents are chosen in turn, each under its own key and slot. */
export const valuePlanSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('none') }),
  z.object({ kind: z.literal('bool'), value: z.boolean() }),
  intSchema,
  z.object({ kind: z.literal('float'), value: z.number() }),
  strSchema,
  z.object({ kind: z.literal('bytes'), value: z.string() }),
  z.object({ kind: z.enum(['list', 'tuple', 'set']), length: z.int() }),
  z.object({ kind: z.literal('dict'), keys: z.array(keySchema), moreKeys: z.int().optional() }),
  /** A literal of the language. It is parsed, never run. */
  z.object({ kind: z.literal('literal'), text: z.string() }),
  /** A stand-in, which can be called, entered, iterated and asked for anything. */
  z.object({ kind: z.literal('object') }),
  /** Of a class that the code names: with its real methods if it has any, and invented fields. */
  z.object({ kind: z.literal('instance'), type: z.string() }),
  /** Whatever this dotted name means in the code, such as a constant that the value is compared with. */
  z.object({ kind: z.literal('reference'), name: z.string() }),
  /** No value: the access raises. */
  z.object({ kind: z.literal('raise'), type: z.string() }),
]);
export type ValuePlan = z.infer<typeof valuePlanSchema>;

/** As a plan's `values`, these pass a compared function the optional parameters that its first version lacks. */
export const withAddedParameters: Record<string, ValuePlan> = { '?added': { kind: 'bool', value: true } };

/** The key under which a run reports a time zone other than the machine's. */
export const timeZoneKey = 'the time zone';

export const faultName = 'inquest_fault';

/** What may be put in one slot. */
export interface Offer {
  candidates: { value: ValuePlan; weight: number }[];
  likeliest: ValuePlan;
  /** The one least likely to make the code fail. */
  sturdiest: ValuePlan;
}

/** By slot. `*` serves any slot that has no offer of its own, and `*<key>` the keys of any mapping. */
export type Offers = Record<string, Offer>;

/**
 * All that decides one run. A value's *key* says which value it is, by the object that it came from and the arguments
 * that it was asked with (`user.orders(3)[0]`). Its *slot* says what kind of place it fills (`orders()[]`).
 */
export interface RunPlan {
  /** Which of the loaded programs. */
  program: number;
  /** With a key, it decides the draw under `weighted`. It also seeds the code's own randomness. */
  seed: number;
  prefer: 'likeliest' | 'sturdiest' | 'weighted';
  /** By key. These win over `slots`, which win over the offers. */
  values: Record<string, ValuePlan>;
  slots: Record<string, ValuePlan>;
  /** By the text of what they stand for. A model's are literals. The user's are any expression, and may hide a real value. */
  pins: Record<string, { text: string; origin: 'pinned' | 'model' }>;
  /** Functions of the outline to call afterwards, in order, with invented arguments. Default: its `target`. */
  calls: number[];
  /** With false, a missing value is an error, as it would be anywhere else. */
  inject: boolean;
  /** Objects come from their constructors and public methods, and are seen only through what is public. */
  constructs?: boolean;
  /** The methods that are then not called. */
  avoids?: string[];
  /** A probe that tells what is `inside` its objects may leave out the later calls that would show it. */
  skipsLaterCalls?: boolean;
  /** Asks for `details`, which take time to collect. */
  detailed: boolean;
  /** Leaves out of `details` what is only for people to read. */
  terse?: boolean;
  /** The next run of its batch may see what it did to imported modules, which saves a new process for each. */
  batched?: boolean;
  /** A runner that puts a module together from the statements that it needs imports the whole of it instead, if it can. */
  asImported?: boolean;
  /** For a program with `asserts`: asks for the observation's `facts`. */
  surveys?: boolean;
  /** The places of the `after` conditions to evaluate, in the order in which their truths are wanted. Default: all. */
  asked?: number[];
  /** Above 0, the same inputs meet other random numbers and addresses, and above 1 another time zone. */
  elsewhen?: number;
  /** How much later than usual the clock starts. */
  secondsLater?: number;
  /** What the code reads as `faultName`, by which a text that holds several faults switches one on. */
  fault?: number;
  steps: number;
  /** Of processor time. */
  seconds: number;
  /** Seconds by which the clock's first reading moves it on. With 0, only sleeping does. */
  clockStep: number;
}
