import * as z from 'zod';
import { readJsonLines } from '../common/json-lines';

const tagSchema = z.object({
  kind: z.enum(['param', 'return', 'throws']),
  name: z.string().nullish(),
  text: z.string(),
  expected: z.string().nullish(),
});
export type Tag = z.infer<typeof tagSchema>;

const rowSchema = z.object({
  id: z.string(),
  project: z.string(),
  maven: z.string().nullish(),
  className: z.string(),
  name: z.string(),
  static: z.boolean().nullish(),
  returnType: z.string().nullish(),
  parameters: z.array(z.object({ name: z.string(), type: z.string() })),
  description: z.string().nullish(),
  tags: z.array(tagSchema),
});
/** A Java method, and the condition that a person wrote for each tag of its comment. */
export type Row = z.infer<typeof rowSchema>;

export async function readRows(path: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of readJsonLines(path, rowSchema)) rows.push(row);
  return rows;
}
