import * as z from 'zod';
import { type Input, importSchema, placeSchema } from './call-inputs';

export const calleeSchema = z.object({
  form: z.enum(['function', 'constructor', 'method', 'property']),
  /** The source of what is called. For a method or a property, its name alone. */
  target: z.string(),
  imports: z.array(importSchema),
  /** The receiver of a method or a property comes first. */
  places: z.array(placeSchema),
  awaits: z.boolean().optional(),
  /** The runtime refuses a value of another type. */
  enforcesTypes: z.boolean().optional(),
  /** The type to give a variable that holds the result, where variables have one. */
  result: z.string().optional(),
  /** By the name that the docs use. One that names nothing is missing. */
  exceptions: z.record(z.string(), z.object({ source: z.string(), imports: z.array(importSchema) })),
});

export type Callee = z.infer<typeof calleeSchema>;

/** An input for each of the callee's places. Null leaves an optional one out. */
export type Call = (Input | null)[];
