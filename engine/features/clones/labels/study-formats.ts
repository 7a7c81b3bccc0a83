import * as z from 'zod';
import type { SegmentValue } from '../../../reports/clones';
import { describeIssues, type Refuse } from '../../../workspace/json-file';

/** As the study's editor extension stores and exports them. */
export const studyFileNames = ['annotationsdb.json', 'clonelabelsdb.json', 'codelabels.json'];

const index = z.union([z.number(), z.string().regex(/^\d+$/).transform(Number)]).pipe(z.int().nonnegative());
const positionSchema = z.object({ line: index, character: index });
type Position = z.infer<typeof positionSchema>;

/** A file holds one pair, so a label names the file alone. A verdict has no range. */
export interface StudyLabel {
  fileName: string;
  status: string;
  range?: { start: Position; end: Position; snippet: string };
}

const labelSchema = z.object({
  fileName: z.string().min(1),
  status: z
    .string()
    .nullish()
    .transform((text) => text ?? ''),
});
const rangedSchema = labelSchema.extend({
  codeSnippet: z
    .string()
    .nullish()
    .transform((text) => text ?? ''),
});

const notesSchema = z
  .object({ notes: z.array(rangedSchema.extend({ positionStart: positionSchema, positionEnd: positionSchema })) })
  .transform(({ notes }) =>
    notes.map((note) => ({
      ...note,
      range: { start: note.positionStart, end: note.positionEnd, snippet: note.codeSnippet },
    })),
  );
const verdictsSchema = z.object({ clones: z.array(labelSchema) }).transform(({ clones }) => clones);
const exportSchema = z.array(
  rangedSchema.extend({ LineStart: index, CharStart: index, LineEnd: index, CharEnd: index }).transform((row) => {
    const [start, end] = [
      { line: row.LineStart, character: row.CharStart },
      { line: row.LineEnd, character: row.CharEnd },
    ];
    return { ...row, range: { start, end, snippet: row.codeSnippet } };
  }),
);

export function parseStudyLabels(value: unknown, refuse: Refuse): StudyLabel[] {
  const has = (field: string) => typeof value === 'object' && value !== null && field in value;
  const schema = Array.isArray(value)
    ? exportSchema
    : has('notes')
      ? notesSchema
      : has('clones')
        ? verdictsSchema
        : undefined;
  if (!schema)
    return refuse('holds no labels that Inquest knows.', `Give ${studyFileNames.join(', ')} or a clone-labels.json.`);
  const parsed = schema.safeParse(value);
  return parsed.success ? parsed.data : refuse(`has a mistake. ${describeIssues(parsed.error)}`);
}

const values = new Map<string, SegmentValue>([
  ['core', 2],
  ['coresim', 2],
  ['noncore', 1],
  ['noncoresim', 1],
  ['noncorediff', -1],
  ['diff', -2],
  ['corediff', -2],
]);
const verdicts = new Map([
  ['clone', true],
  ['cloneext', true],
  ['notclone', false],
  ['nonclone', false],
]);
const lettersOf = ({ status }: StudyLabel): string => status.toLowerCase().replace(/[^a-z]/g, '');

export const valueOfLabel = (label: StudyLabel): SegmentValue | undefined => values.get(lettersOf(label));
export const verdictOfLabel = (label: StudyLabel): boolean | undefined => verdicts.get(lettersOf(label));
