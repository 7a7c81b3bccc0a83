import * as z from 'zod';

/** How a value is reached from its owner. */
const stepSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('member'), name: z.string() }),
  z.object({ kind: z.literal('element'), index: z.int() }),
  /** A mapping's value. `label` is its key, as the language spells it. */
  z.object({ kind: z.literal('entry'), label: z.string() }),
  /** One of the keys that a mapping has beside those that its plan names. */
  z.object({ kind: z.literal('key'), index: z.int() }),
  /** What a call of the owner gives. `given` is the text of the arguments. */
  z.object({ kind: z.literal('result'), given: z.string() }),
  /** The answer to a question, such as `truth` or `has .name`, about an owner that lies in `slot`. */
  z.object({ kind: z.literal('question'), name: z.string(), slot: z.string() }),
  /** What an operator makes of a stand-in that lies in `slot`. */
  z.object({ kind: z.literal('derived'), slot: z.string() }),
]);
export type Step = z.infer<typeof stepSchema>;

/** The last step to a value. `owner` is a key, whose own path leads on towards an argument or a missing name. */
export const valuePathSchema = z.object({ owner: z.string(), step: stepSchema });
export type ValuePath = z.infer<typeof valuePathSchema>;

// A plan names parts that no run has built yet, so the engine and every probe spell these keys alike.
export const elementKey = (owner: string, index: number): string => `${owner}[${index}]`;
export const unnamedKey = (owner: string, index: number): string => `${owner}<key ${index}>`;
export const questionKey = (owner: string, name: string): string => `${owner}?${name}`;
