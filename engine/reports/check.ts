import * as z from 'zod';
import { exactTextSchema, lineEditSchema, locationSchema, problemSchema, schemaVersion } from './common';
import { runOutcomeSchema } from './run';

export const verdictSchema = z.enum(['changed', 'preserved', 'inconclusive']);
export type Verdict = z.infer<typeof verdictSchema>;

/** What one version of a function did with a witness's inputs. All of it was observed. */
const sideSchema = z.object({
  outcome: runOutcomeSchema,
  /** One line: `returns 3`, `raises KeyError: 'k'`, `does not finish`. */
  summary: z.string(),
  /** The line at which it ended, in its own version of the file. */
  line: z.int().positive().optional(),
  output: z.string(),
  /** Its effects and calls to outside code, in order, with their arguments. */
  calls: z.array(z.string()),
});
export type Side = z.infer<typeof sideSchema>;

/** The first place where two runs differ. */
const differenceSchema = z.object({
  aspect: z.enum(['result', 'exception', 'termination', 'state', 'output', 'calls']),
  /** Such as `result['items'][2]`, `self.count` or `call 2`. */
  path: z.string(),
  old: z.string(),
  new: z.string(),
});
export type Difference = z.infer<typeof differenceSchema>;

/** Inputs on which the two versions differ: shrunk, replayed, and no different when old runs against old. */
export const witnessSchema = z.object({
  /** Where its inputs came from. A report without it has only invented ones. */
  source: z.enum(['recorded', 'constructed', 'invented']).default('invented'),
  /** What it takes for granted of code that is missing. */
  assumes: z.array(z.string()).default([]),
  /** For `recorded`: the test that made the call, the function called if it is another, and what was varied. */
  recorded: z
    .object({ test: z.string(), function: z.string().optional(), variation: z.string().optional() })
    .optional(),
  /** Its `call` is one of the request's `inputs`, as it was given. */
  isGiven: z.boolean().optional(),
  /** The language model that wrote that call. What the call did was observed. */
  model: exactTextSchema.optional(),
  /** As a person would write it, such as `cart.total(2)`. It may name some of the inputs. */
  call: z.string().optional(),
  /** The arguments come first, then whatever else the code asked for. */
  inputs: z.array(z.object({ name: z.string(), value: z.string() })),
  old: sideSchema,
  new: sideSchema,
  difference: differenceSchema,
});
export type Witness = z.infer<typeof witnessSchema>;

/** A witness as a regression test. Nothing has been written. */
export const witnessTestSchema = z.discriminatedUnion('outcome', [
  z.object({
    /** It was run: it passes on the old code and fails on the new. */
    outcome: z.literal('offered'),
    name: z.string(),
    framework: z.string(),
    /** The test by itself, to show. */
    code: z.string(),
    /** The file does not exist yet. The edit then replaces line 1 of an empty text. */
    createsFile: z.boolean(),
    edit: lineEditSchema,
  }),
  z.object({ outcome: z.literal('declined'), reason: z.string() }),
]);
export type WitnessTest = z.infer<typeof witnessTestSchema>;

/** What became of a call that the request gave. */
const triedInputSchema = z.object({
  call: z.string(),
  /** `not-reached`: it got into no edited function. `not-run`: it could not be made, or its run shows nothing. */
  outcome: z.enum(['differs', 'same', 'not-reached', 'not-run']),
  /** The edited function that it got into. */
  function: z.string().optional(),
  /** How it ended on each version: `returns 3`. */
  old: z.string().optional(),
  new: z.string().optional(),
  /** The difference, or why the call tells nothing. */
  reason: z.string().optional(),
  /** The language model that wrote it. */
  model: exactTextSchema.optional(),
});
export type TriedInput = z.infer<typeof triedInputSchema>;

/** A language model's reading of the commit messages since the baseline. No verdict or exit status rests on it. */
const announcementSchema = z.object({
  status: z.enum(['announced', 'unannounced']),
  model: exactTextSchema,
  /** With `announced`: the words that it takes to announce the change. That commit's message holds them. */
  quote: z.string().optional(),
  commit: exactTextSchema.optional(),
});
export type Announcement = z.infer<typeof announcementSchema>;

export const functionVerdictSchema = z.object({
  /** With the classes around it: `Cart.total`. */
  name: z.string(),
  /** Its name in the baseline, if it was renamed. */
  oldName: z.string().optional(),
  /** Its file in the baseline, if it was moved. */
  oldFile: exactTextSchema.optional(),
  /** What it rests on that was edited in other files. */
  uses: z.array(z.object({ name: z.string(), file: exactTextSchema })).optional(),
  /** In the current text. A function that was removed stands at line 1. */
  location: locationSchema,
  verdict: verdictSchema,
  /** Paired runs. 0 for an edit to comments or layout alone. */
  runs: z.int().nonnegative(),
  /** One sentence for any verdict, such as `likely preserved: no difference in 300 runs`. */
  reason: z.string(),
  /** The first lines of the changed statements in the current text, those of its helpers included. */
  changedLines: z.array(z.int().positive()),
  /** Those of `changedLines` that a run reached. */
  reachedLines: z.array(z.int().positive()),
  /** Both parameter lists, if they differ in more than layout and annotations. */
  signature: z.object({ old: z.string(), new: z.string() }).optional(),
  /** Present exactly when the verdict is `changed`. */
  witness: witnessSchema.optional(),
  /** With `changed`: the line of the current text for a diagnostic. */
  line: z.int().positive().optional(),
  /** The given calls that were tried for it. */
  inputs: z.array(triedInputSchema).optional(),
  /** With `changed`, if a model was named and there are commits since the baseline. */
  announcement: announcementSchema.optional(),
  /** Only from `inquest check --emit-test`. */
  test: witnessTestSchema.optional(),
});
export type FunctionVerdict = z.infer<typeof functionVerdictSchema>;

/**
 * `checked`: it differs from its baseline. `unchanged`: it does not. `new`: the baseline lacks it. `test-file`: passed
 * over. `rejected`: the language refuses the current text, as it often does in mid-edit. `not-run`: see `problem`.
 */
const fileStateSchema = z.enum(['checked', 'unchanged', 'new', 'test-file', 'rejected', 'not-run']);
export type FileState = z.infer<typeof fileStateSchema>;

const checkedFileSchema = z.object({
  file: exactTextSchema,
  state: fileStateSchema,
  /** With `checked` and `unchanged`: the worst verdict of its functions. */
  verdict: verdictSchema.optional(),
  /** One sentence that says why nothing ran, or what was not judged. */
  reason: z.string().optional(),
  /** With `rejected` and `not-run`. */
  problem: problemSchema.optional(),
  /** Its name in the baseline, if it was renamed. */
  oldFile: exactTextSchema.optional(),
  /** With `\n` between lines. Only if the request has `withBaselineText`. */
  baselineText: exactTextSchema.optional(),
});
export type CheckedFile = z.infer<typeof checkedFileSchema>;

export const checkReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('check'),
  /** With `not-run` there is a `problem`, and the verdict is `inconclusive`. A rejected file alone gives this too. */
  outcome: z.enum(['checked', 'not-run']),
  problem: problemSchema.optional(),
  /** The worst of all files. */
  verdict: verdictSchema,
  /** What was compared with: `HEAD`, another ref, or a text's label. */
  baseline: exactTextSchema,
  files: z.array(checkedFileSchema),
  /** By file, then by line. */
  functions: z.array(functionVerdictSchema),
  /** For each call that the request gave, the most that it showed of any function. */
  inputs: z.array(triedInputSchema).optional(),
  seed: z.int().nonnegative(),
  /** Such as `Python 3.12.1`. */
  runtime: exactTextSchema.optional(),
  /** The OS sandbox beneath the runs, if there was one. */
  sandbox: z.string().optional(),
  notices: z.array(z.string()),
});
export type CheckReport = z.infer<typeof checkReportSchema>;
