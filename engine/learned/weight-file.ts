import * as z from 'zod';
import { storedTensorSchema } from './tensor';

export const weightFormatVersion = 1;

/** The one format of every learned part of Inquest. */
const weightFileSchema = z.object({
  formatVersion: z.literal(weightFormatVersion),
  /** The groups of data that the weights were fitted to. Only benchmarks read it, to refuse to score on them. */
  fittedOn: z.array(z.string()),
  /** Named lists of words, such as the features that the columns of a tensor stand for. */
  vocabularies: z.record(z.string(), z.array(z.string())),
  tensors: z.record(z.string(), storedTensorSchema),
});
export type WeightFile = z.infer<typeof weightFileSchema>;

export function parseWeightFile(json: unknown): WeightFile {
  const parsed = weightFileSchema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new Error(
    `This is not a weight file of format ${weightFormatVersion}. Reinstall Inquest, or train the weights again.\n` +
      z.prettifyError(parsed.error),
  );
}
