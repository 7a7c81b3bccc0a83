import * as z from 'zod';

export const detectorChoiceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('built-in') }),
  /** The chosen chat model, unless another on the same endpoint is named. */
  z.object({ kind: z.literal('model'), name: z.string().min(1).optional() }),
  z.object({ kind: z.literal('embeddings'), name: z.string().min(1), threshold: z.number().gt(0).lt(1).optional() }),
  /** It runs with the user's rights, so never take it from a workspace that is not trusted. */
  z.object({
    kind: z.literal('command'),
    argv: z.tuple([z.string().min(1)], z.string()),
    seconds: z.number().positive().optional(),
  }),
  z.object({ kind: z.literal('recorded'), file: z.string().min(1) }),
]);
export type DetectorChoice = z.infer<typeof detectorChoiceSchema>;

export const commandForms = 'No shell reads the command. Give plain words, or a JSON list: ["python", "my model.py"]';

/** Undefined for text that only a shell would understand. */
export function commandWords(text: string): string[] | undefined {
  if (!/["'`|&;<>$[]/.test(text)) return text.match(/\S+/g) ?? undefined;
  try {
    return z.array(z.string()).min(1).parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
