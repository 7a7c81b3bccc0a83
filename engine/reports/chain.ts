import * as z from 'zod';
import { locationSchema } from './common';

const namedValueSchema = z.object({ name: z.string(), value: z.string() });

const chainStepSchema = z.object({
  /** `call` is a call of library code that led to the step before, and `raise` a statement that raised an error. */
  kind: z.enum(['failure', 'value', 'result', 'argument', 'decision', 'call', 'raise', 'constant', 'field', 'default']),
  /**
   * How the step before depends on this one: it used its value, or ran because of its decision. With `during`, library
   * code lay between them. With `quoted`, the failure's message holds its value.
   */
  link: z.enum(['value', 'decision', 'during', 'quoted']).optional(),
  /** How many steps between the one before and this are left out. */
  skipped: z.int().optional(),
  /** What happened, in a sentence with code between backticks. */
  text: z.string(),
  value: z.string().optional(),
  location: locationSchema,
  function: z.string().optional(),
  code: z.string(),
  /** What the statement read for it. */
  inputs: z.array(namedValueSchema),
  sql: z.array(z.string()).optional(),
});
export type ChainStep = z.infer<typeof chainStepSchema>;

/** From the statement that failed back towards the cause. All of it was observed in one run of the test. */
export const chainSchema = z.object({
  test: z.string(),
  steps: z.array(chainStepSchema),
  /** Where the test loops: which turn failed, counting from 1 if all were recorded, and the loop's variables in it. */
  turn: z.object({ count: z.int().optional(), location: locationSchema, values: z.array(namedValueSchema) }).optional(),
  /** Where the values compared are tables: the rows in which they differ. */
  differences: z.array(z.string()).optional(),
});
export type Chain = z.infer<typeof chainSchema>;

export const runWarningSchema = z.object({ text: z.string(), location: locationSchema.optional() });
export type RunWarning = z.infer<typeof runWarningSchema>;

export function describeTurn({ count, values }: NonNullable<Chain['turn']>): string {
  const held = values.map(({ name, value }) => `\`${name}\` = \`${value}\``).join(', ');
  return `It failed in ${count ? `turn ${count}` : 'a late turn'} of the loop${held && `, with ${held}`}.`;
}

const bridges: Record<NonNullable<ChainStep['link']>, string> = {
  value: '',
  decision: '',
  during: 'through library code',
  quoted: 'quoted in the message',
};

/** What lies between a step and the one before it, if anything does. */
export const describeBridge = ({ link = 'value', skipped }: ChainStep): string =>
  [skipped ? `${skipped} ${skipped === 1 ? 'step' : 'steps'} left out` : '', bridges[link]].filter(Boolean).join(', ');
