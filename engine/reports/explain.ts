import * as z from 'zod';
import { chainSchema, runWarningSchema } from './chain';
import { exactTextSchema, lineEditSchema, locationSchema, originSchema, problemSchema, schemaVersion } from './common';
import { investigationSchema, modelExplanationSchema } from './investigation';

const evidenceSchema = z.object({
  kind: z.enum([
    'stack',
    'spectrum',
    'call',
    'name',
    'change',
    'wiring',
    'chain',
    'values',
    'experiment',
    'votes',
    'ranker',
  ]),
  origin: originSchema,
  text: z.string(),
  location: locationSchema.optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** A variable's value as text, and the line that gave it that value. */
const recordedValueSchema = z.object({ name: z.string(), value: z.string(), line: z.int() });
export type RecordedValue = z.infer<typeof recordedValueSchema>;

export const recordedCallSchema = z.object({
  arguments: z.array(recordedValueSchema),
  locals: z.array(recordedValueSchema),
  /** The lines that it ran. A long call is followed only so far. */
  lines: z.array(z.int()).optional(),
  /** How the call ended, and on which line. `running` means that the test ended first. */
  exit: z.object({ kind: z.enum(['returned', 'yielded', 'raised', 'running']), value: z.string(), line: z.int() }),
});
export type RecordedCall = z.infer<typeof recordedCallSchema>;

/** An edit that was seen to make the test pass while its passing neighbours still passed. It need not confirm its suspect. */
const fixSchema = z.object({
  source: z.enum(['mutation', 'undo', 'model']),
  description: z.string(),
  edit: lineEditSchema,
  /** For a patch of several files: one edit for each of the others. `diff` has them all. */
  otherEdits: z.array(lineEditSchema).optional(),
  diff: z.string(),
  testsFixed: z.array(z.string()),
  neighboursPassed: z.int(),
  /** Passing tests that run the code but cannot run in containment, and so did not check the edit. */
  neighboursUnchecked: z.int().optional(),
});
export type Fix = z.infer<typeof fixSchema>;

/** The first difference between the failing run and one that passes, in a call that both begin with the same arguments. */
const partingSchema = z.object({
  function: z.string(),
  location: locationSchema,
  now: z.string(),
  before: z.string(),
});
export type Parting = z.infer<typeof partingSchema>;

/** The changes that broke the test. */
const historySchema = z.object({
  /** The commit that they were taken back to, or `HEAD` for uncommitted changes. */
  passedAt: exactTextSchema,
  /** The first line of the message of `introducedBy`. */
  subject: z.string().optional(),
  /** The fewest that have to be taken back, in the present text. */
  hunks: z.array(locationSchema),
  parting: partingSchema.optional(),
});

export const suspectSchema = z.object({
  name: z.string(),
  /** A `value` is a constant, a field or another statement outside any function, and `data` a line of any other file. */
  kind: z.enum(['function', 'fixture', 'value', 'data']).optional(),
  location: locationSchema,
  /** From 0 to 1, falling down the list. */
  score: z.number(),
  /** Taking back its change restores what passed before, or tests that check it single out its `fix`. */
  confirmed: z.boolean(),
  evidence: z.array(evidenceSchema),
  /** Calls recorded in the failing test, the most telling first. Only leading suspects have them. */
  calls: z.array(recordedCallSchema),
  fix: fixSchema.optional(),
});
export type Suspect = z.infer<typeof suspectSchema>;

const hypothesisSchema = z.object({
  /** An index into `suspects`, which holds the values and the fix. */
  suspect: z.int(),
  /** What happened, from the record alone. */
  what: z.string(),
  /** The line that matters most in the suspect, and its text. */
  where: locationSchema,
  code: z.string(),
  /** What the experiments showed, or why there were none. */
  confirmation: z.string(),
  modelExplanation: modelExplanationSchema.optional(),
});
export type Hypothesis = z.infer<typeof hypothesisSchema>;

export const failureSchema = z.object({
  /** `setup` and `teardown` are failures in fixtures. */
  phase: z.enum(['import', 'setup', 'call', 'teardown']),
  kind: z.enum(['assertion', 'exception', 'timeout', 'crash']),
  type: z.string(),
  message: z.string(),
  /** The frames in the user's own files, outermost first. */
  stack: z.array(z.object({ name: z.string(), location: locationSchema, code: z.string() })),
});
export type Failure = z.infer<typeof failureSchema>;

const testResultSchema = z.object({
  id: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  location: locationSchema.optional(),
});

const findingsSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('explain'),
  /** The work still going on. Only reports sent as progress have another stage than `done`. */
  stage: z.enum(['neighbours', 'values', 'experiments', 'model', 'done']),
  outcome: z.enum(['failed', 'passed', 'flaky', 'not-run']),
  /** Why nothing ran, or what was unusual about the run: a timeout, a crash, flakiness. */
  problem: problemSchema.optional(),
  /** The tests asked about. The first one that failed is the one that `failure` and the values describe. */
  tests: z.array(testResultSchema),
  /** If a name or a line picked them: their ids in the runner's list, and how many others their file has. */
  picked: z.object({ ids: z.array(z.string()), others: z.int() }).optional(),
  failure: failureSchema.optional(),
  /** How that failure came about, and what its run warned of. */
  chain: chainSchema.optional(),
  warnings: z.array(runWarningSchema).optional(),
  /** The end of what that test printed. */
  output: z.string().optional(),
  /** The estimated chance that the first suspect is at fault. */
  confidence: z.number(),
  suspects: z.array(suspectSchema),
  hypotheses: z.array(hypothesisSchema),
  /** The finding in a few sentences. It holds no model-written text. */
  explanation: z.string(),
  /** Present when the evidence points at the test rather than at the code. */
  testLooksWrong: z.string().optional(),
  /** The first commit at which the test fails. */
  introducedBy: exactTextSchema.optional(),
  history: historySchema.optional(),
  /** `ranker`, then the language model's name if one took part. */
  producedBy: z.array(exactTextSchema),
  investigation: investigationSchema.optional(),
  spectrum: z
    .object({
      passed: z.int(),
      failed: z.int(),
      functions: z.int(),
      /** The functions by the spectrum alone, best first. */
      ochiai: z.array(z.object({ location: locationSchema, score: z.number() })).optional(),
    })
    .optional(),
  experiments: z.object({ tried: z.int(), sandbox: z.string() }).optional(),
  environment: z
    .object({
      runtime: exactTextSchema,
      path: exactTextSchema,
      foundBy: z.string(),
      folder: exactTextSchema.optional(),
      envFile: exactTextSchema.optional(),
      framework: z.string(),
    })
    .optional(),
  /** Limits of this report that the reader should know. */
  notes: z.array(z.string()),
  seed: z.int(),
  /** The arguments of `inquest` that give this report again. */
  rerun: z.array(exactTextSchema),
});

/** Failures of a suite that have one cause, with a report's findings on them. Each of its suspects is reached by all. */
export const causeSchema = findingsSchema.omit({
  schemaVersion: true,
  kind: true,
  stage: true,
  environment: true,
  notes: true,
  seed: true,
});
export type Cause = z.infer<typeof causeSchema>;

export const explainReportSchema = findingsSchema.extend({
  /** For a whole suite, the largest first. The report's own findings are then those of the first. */
  causes: z.array(causeSchema).optional(),
});
export type ExplainReport = z.infer<typeof explainReportSchema>;
