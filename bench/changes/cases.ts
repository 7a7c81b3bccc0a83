import { createHash } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { languages } from '../../engine/languages/languages';
import { readText } from '../../engine/workspace/workspace';
import { readJsonLines } from '../common/json-lines';

/** A row holds its two versions, or else names a commit whose two versions lie in the folder of extracted code. */
const rowSchema = z
  .object({
    id: z.string(),
    language: z.string().default('python'),
    function: z.string().optional(),
    old: z.string().optional(),
    new: z.string().optional(),
    label: z.string().nullish(),
    changeguard: z.string().nullish(),
    disputed: z.union([z.boolean(), z.string()]).nullish(),
  })
  .refine((row) => (row.old !== undefined && row.new !== undefined) || /^\w[\w.-]*$/.test(row.id), {
    path: ['id'],
    message: 'It must be fit to name a folder',
  });

export type Case = z.infer<typeof rowSchema> & {
  kind: 'commit' | 'bug';
  old: string;
  new: string;
  extension: string;
  half: string;
};

export const halves = ['development', 'held-out'];
export const digestOf = (id: string): number => createHash('sha256').update(`half of ${id}`).digest().readUInt32BE();

/** Rows in an unknown language are left out. */
export async function readCases(data: string, code: string): Promise<Case[]> {
  const cases: Case[] = [];
  let lacking = 0;
  for await (const row of readJsonLines(data, rowSchema)) {
    const extension = languages.find(({ editorIds }) => editorIds[row.language])?.editorIds[row.language];
    if (!extension) continue;
    const [old, now] = (['old', 'new'] as const).map(
      (side) => row[side] ?? readText(join(code, row.id, side + extension)),
    );
    const kind = row.old === undefined || row.label !== undefined ? 'commit' : 'bug';
    if (old === undefined || now === undefined) lacking++;
    else cases.push({ ...row, kind, old, new: now, extension, half: halves[digestOf(row.id) % 2] ?? '' });
  }
  if (lacking > 0)
    console.error(`${lacking} commits are left out: ${code} lacks their ID/old.py and ID/new.py. See --code.`);
  return cases;
}
