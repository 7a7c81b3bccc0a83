import * as z from 'zod';
import { exactTextSchema, locationSchema, problemSchema, schemaVersion } from './common';

/** A value that the code was given. It is an observation only if it was `recorded`. */
const injectedValueSchema = z.object({
  /** Names the place for `pins`. It is the expression as written, such as `user.age`, so it survives edits elsewhere. */
  key: z.string(),
  /** The expression that first asked for the value, with columns. */
  location: locationSchema,
  /** As it was when supplied. Where it is a literal, it can be pinned as it stands. */
  value: z.string(),
  /** `predicted`: by the built-in weights and the code's own hints. `model`: by a language model. */
  origin: z.enum(['recorded', 'constructed', 'predicted', 'model', 'pinned']),
});
export type InjectedValue = z.infer<typeof injectedValueSchema>;

/** What the code itself worked out: the last value that a line assigned, returned, yielded or merely evaluated. */
const computedValueSchema = z.object({
  line: z.int().positive(),
  /** The target of the assignment, `return` or `yield`; empty for a bare expression. */
  name: z.string(),
  value: z.string(),
});

export const effectKindSchema = z.enum([
  'write',
  'delete',
  'database',
  'process',
  'network',
  'input',
  'sleep',
  'other',
]);

/** Something that the code asked of the outside world. It was recorded, and not done. */
const effectSchema = z.object({
  kind: effectKindSchema,
  /** The call with its arguments: `os.remove('report.csv')`. */
  text: z.string(),
  line: z.int().positive().optional(),
});
export type Effect = z.infer<typeof effectSchema>;

const exceptionSchema = z.object({
  type: z.string(),
  message: z.string(),
  line: z.int().positive().optional(),
  /** The fragment's own `raise` statement raised it. */
  deliberate: z.boolean(),
});

/** `completed` ran off the end; `returned` met `return`; `exited` called `exit`; `crashed` lost the interpreter. */
export const runOutcomeSchema = z.enum([
  'completed',
  'returned',
  'exited',
  'raised',
  'timed-out',
  'out-of-memory',
  'recursion',
  'crashed',
]);

const fragmentRunSchema = z.object({
  /** Where its values came from. */
  source: z.enum(['recorded', 'constructed', 'invented']).default('invented'),
  /** The test in which it was recorded. */
  test: z.string().optional(),
  outcome: runOutcomeSchema,
  /** The value that was returned or given to `exit`, or why the run was stopped. */
  detail: z.string().optional(),
  /** The line at which the run ended early. */
  line: z.int().positive().optional(),
  exception: exceptionSchema.optional(),
  /** A function of the fragment that nothing called, and that Inquest then called with invented arguments. */
  called: z.string().optional(),
  /** The lines that completed in this run. */
  executed: z.array(z.int().positive()),
  injected: z.array(injectedValueSchema),
  computed: z.array(computedValueSchema),
  effects: z.array(effectSchema),
  output: z.string(),
});
export type FragmentRun = z.infer<typeof fragmentRunSchema>;

export const runReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('run'),
  /** `ran` even if every run raised. With `not-run` there is a `problem`. */
  outcome: z.enum(['ran', 'not-run']),
  /** The fragment, with columns if the request had them. */
  location: locationSchema,
  problem: problemSchema.optional(),
  /** Where the problem is, for a syntax error. */
  problemLocation: locationSchema.optional(),
  /** Each statement's first line, docstrings aside, in the file's own numbering. `executed` is over all runs. */
  coverage: z.object({ executable: z.array(z.int().positive()), executed: z.array(z.int().positive()) }),
  /** From the best source, the run that got furthest; then just enough others to account for `coverage.executed`. */
  runs: z.array(fragmentRunSchema),
  /** How many runs were made in all. */
  runsTried: z.int().nonnegative(),
  seed: z.int().nonnegative(),
  /** Such as `Python 3.12.1`. */
  runtime: exactTextSchema.optional(),
  /** The OS sandbox beneath the runs, if there was one. */
  sandbox: z.string().optional(),
  /** The language model that was asked for values, if one was. */
  model: exactTextSchema.optional(),
  /** What the user should know, such as an import that did not load or a pin that nothing read. */
  notices: z.array(z.string()),
});
export type RunReport = z.infer<typeof runReportSchema>;
