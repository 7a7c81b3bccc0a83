import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Candidate, CaseFile, FailingTest } from '../../engine/features/faults/case-file';
import { readJsonLines } from '../common/json-lines';
import { parseStack } from './parse-stack';

export interface Bug {
  id: string;
  dataset: string;
  project: string;
  /** All that the engine is shown. */
  caseFile: CaseFile;
  /** The ids of the faulty candidates; empty when the data has no labels. */
  buggy: Set<string>;
  /** For each model, the raw lines of each run's answer. */
  recorded: Record<string, string[][]>;
}

export const defaultDataPath = join(import.meta.dirname, '..', '..', '..', 'shared', 'data', 'faults');

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
const blank = z.union([z.literal(''), z.tuple([])]).transform(() => undefined);

const testSchema = z.object({
  name: text,
  source: text,
  file: text,
  startLine: z.int().nullish(),
  message: text,
  stack: text,
});
const candidateSchema = z.object({
  id: z.string(),
  file: z.string(),
  className: text,
  signature: z.string(),
  startLine: z.int(),
  endLine: z.int(),
  source: text,
  doc: text,
  ochiai: z.number().nullish(),
});
const bugSchema = z.object({
  id: z.string(),
  dataset: text,
  language: z.string(),
  failingTests: z.array(testSchema),
  candidates: z.array(candidateSchema),
  buggy: z.array(z.string()).or(blank).nullish(),
  recorded: z
    .record(z.string(), z.array(z.array(z.string())))
    .or(blank)
    .nullish(),
});
/** Recorded dialogs lie in the same folder as the bugs. */
const rowSchema = z.preprocess(
  (row) => (typeof row === 'object' && row !== null && 'turns' in row ? undefined : row),
  bugSchema.optional(),
);

export async function* readBugs(path?: string): AsyncGenerator<Bug> {
  if (path === undefined && !existsSync(defaultDataPath)) {
    throw new Error(
      'The recorded bugs do not ship with Inquest, and ../shared/data/faults does not exist. ' +
        'Give --data PATH; bench/faults/README.md describes the rows.',
    );
  }
  let found = false;
  for await (const row of readJsonLines(path ?? defaultDataPath, rowSchema)) {
    if (!row) continue;
    found = true;
    const candidates = row.candidates.map(toCandidate);
    yield {
      id: row.id,
      dataset: row.dataset || row.language,
      // An id is the project's name and the bug's number. Ids of another form all count as one project.
      project: /^(.+)[_-]\d+$/.exec(row.id)?.[1] ?? '',
      caseFile: { failingTests: row.failingTests.map((test) => toFailingTest(test, row.language)), candidates },
      buggy: new Set(candidates.map(({ id }) => id).filter((id) => row.buggy?.includes(id))),
      recorded: row.recorded ?? {},
    };
  }
  if (!found) throw new Error(`${path ?? defaultDataPath} holds no bugs. Give other data as --data.`);
}

function toFailingTest(test: z.infer<typeof testSchema>, language: string): FailingTest {
  const startLine = test.startLine ?? 1;
  return {
    name: test.name,
    source: test.source,
    location: { file: test.file, startLine, endLine: startLine + test.source.trimEnd().split('\n').length - 1 },
    message: test.message,
    stack: parseStack(test.stack, language),
  };
}

function toCandidate(row: z.infer<typeof candidateSchema>): Candidate {
  const { id, file, className, signature, startLine, endLine, source, doc } = row;
  // The signature names an inner class too, which `className` leaves out.
  const path = signature.split('(')[0]?.split('.') ?? [];
  const own = path.pop() ?? '';
  const container = path.join('.') || className;
  const inModule =
    file.endsWith('.py') && `.${file.replace(/(\/__init__)?\.py$/, '')}`.replaceAll('/', '.').endsWith(`.${container}`);
  return {
    id,
    name: inModule ? own : `${container.split('.').at(-1)}.${own}`,
    container,
    signature,
    location: { file, startLine, endLine },
    source,
    doc,
    ochiai: row.ochiai ?? 0,
  };
}
