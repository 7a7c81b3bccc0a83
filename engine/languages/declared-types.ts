import * as z from 'zod';
import { importSchema, inputTypeSchema, makerSchema } from './call-inputs';

/** A function as its file's outline has it. With `of`, it is a member of the class that this `made` type names. */
export interface SignatureQuestion {
  path: string;
  name: string;
  startLine: number;
  endLine: number;
  of?: string;
}

/** What a probe that reads types can be asked. The names of `made` types in the answer start with the `label`. */
export type TypeQuestion = { label: string } & (SignatureQuestion | { made: string });

export const signatureSchema = z.object({ parameters: z.array(inputTypeSchema), owner: inputTypeSchema.optional() });
export type Signature = z.infer<typeof signatureSchema>;

export const madeTypeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('makers'), makers: z.array(makerSchema) }),
  z.object({
    kind: z.literal('enum'),
    members: z.array(importSchema.extend({ member: z.string(), value: z.union([z.string(), z.number()]) })),
  }),
  /** `base` names the `made` type that it extends. */
  importSchema.extend({ kind: z.literal('class'), base: z.string().optional() }),
]);
export type MadeType = z.infer<typeof madeTypeSchema>;
