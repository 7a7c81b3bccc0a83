import * as z from 'zod';
import { problemSchema, schemaVersion } from './common';

/** Null where no pair had a result for it. */
const measure = z.number().nullable();

/** A detector's decision against people's: true and false positives and negatives. */
export const auditOutcomes = ['tp', 'fp', 'tn', 'fn'] as const;
export type AuditOutcome = (typeof auditOutcomes)[number];
const byOutcome = <T extends z.ZodType>(each: T) => z.object({ tp: each, fp: each, tn: each, fn: each });

/** `effect` is the mean fall of the confidence in the first decision, from -1 to 1. */
const effectSchema = z.object({ effect: measure, mutants: z.number(), flipped: z.number() });
export type CausalEffect = z.infer<typeof effectSchema>;

export const rankedMeasures = ['mcc', 'alignment', 'confounding', 'consistency', 'ace'] as const;
export type RankedMeasure = (typeof rankedMeasures)[number];

const detectorAuditSchema = z.object({
  name: z.string(),
  /** From 1. Detectors that tie share a rank. */
  rank: z.int().positive(),
  /** The mean of its places on the measures in `rankedBy`. */
  meanPlace: z.number(),
  /** The pairs that it decided, and those for which it had no answer. */
  pairs: z.number(),
  unanswered: z.number(),
  counts: byOutcome(z.number()),
  /** These and the other shares run from 0 to 1. `mcc` runs from -1 to 1, and `alignment` from 0 to 100. */
  f1: measure,
  balancedAccuracy: measure,
  mcc: measure,
  /** The average causal effect. `aggregate` pools all outcomes and both scopes. */
  ace: byOutcome(z.object({ core: effectSchema, all: effectSchema, both: effectSchema })).extend({
    aggregate: effectSchema,
  }),
  /** The percentage of true positives that flip without the similarities that people marked. */
  alignment: measure,
  /** Lower is better. */
  confounding: z.object({ core: measure, all: measure }),
  consistency: measure,
});
export type DetectorAudit = z.infer<typeof detectorAuditSchema>;

export const cloneAuditReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('clones-audit'),
  outcome: z.enum(['audited', 'not-run']),
  problem: problemSchema.optional(),
  /** The file that the pairs came from. */
  source: z.string(),
  /** Best first. */
  detectors: z.array(detectorAuditSchema),
  /** The measures that every detector has. */
  rankedBy: z.array(z.enum(rankedMeasures)),
  /** What a reader needs to know to trust the figures. */
  notices: z.array(z.string()),
  /** Detectors that could not work, while others did. */
  warnings: z.array(problemSchema),
});
export type CloneAuditReport = z.infer<typeof cloneAuditReportSchema>;
