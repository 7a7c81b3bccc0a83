import * as z from 'zod';
import { agreedRunSchema, cloneBehaviourSchema } from './clone-behaviour';
import {
  exactTextSchema,
  locationSchema,
  measuredTextSchema,
  originSchema,
  problemSchema,
  schemaVersion,
} from './common';

/** `semantic` functions do the same job in other code. */
export const cloneTypeSchema = z.enum(['exact', 'renamed', 'near-miss', 'semantic']);
export type CloneType = z.infer<typeof cloneTypeSchema>;

/** A `block` is a run of statements inside a function. */
export const cloneUnitSchema = z.enum(['function', 'block', 'class']);
export type CloneUnit = z.infer<typeof cloneUnitSchema>;

const detectorSchema = z.object({ name: z.string(), origin: originSchema });

const memberSchema = z.object({
  /** A block goes by the name of its function. Its location is its own lines. */
  name: z.string(),
  location: locationSchema,
  /** A hash of its body's tokens. It stays when the function moves, or its name, comments or layout change. */
  fingerprint: exactTextSchema,
  /** The same with its local names and constants blanked, so it also stays when they change. */
  shape: exactTextSchema,
  /** With a base: it was no clone of these functions there. */
  isNew: z.boolean().optional(),
});
export type CloneMember = z.infer<typeof memberSchema>;

const plainGroupSchema = z.object({
  /** From its members' fingerprints. */
  id: exactTextSchema,
  unit: cloneUnitSchema.default('function'),
  /** The loosest tie between its first member and another. */
  type: cloneTypeSchema,
  /** From 0 to 1: how much code its first member shares with the least alike one. */
  score: z.number(),
  /** The one that the others were compared with comes first. */
  members: z.array(memberSchema),
  /** Only if they were run: each agreed with the first in at least `runs` runs, such as these. That is no proof. */
  agreement: z.object({ runs: z.int(), examples: z.array(agreedRunSchema) }).optional(),
});
/** `parts` are the groups of methods and blocks that a group of classes stands for. */
const groupSchema = plainGroupSchema.extend({ parts: z.array(plainGroupSchema).optional() });
export type CloneGroup = z.infer<typeof groupSchema>;

/** One member of a group was edited, and its twins were not. */
const driftSchema = z.object({
  unit: cloneUnitSchema.default('function'),
  edited: memberSchema,
  twins: z.array(memberSchema),
  note: z.string(),
});
export type CloneDrift = z.infer<typeof driftSchema>;

/** Files, apart from `trivial` and `damaged`, which count functions, and `links`. */
const passedOverSchema = z.object({
  generated: z.int(),
  minified: z.int(),
  binary: z.int(),
  huge: z.int(),
  unparsable: z.int(),
  unreadable: z.int(),
  links: z.int(),
  damaged: z.int(),
  trivial: z.int(),
});
export type PassedOver = z.infer<typeof passedOverSchema>;

export const clonesReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('clones'),
  outcome: z.enum(['scanned', 'not-run']),
  problem: problemSchema.optional(),
  /** The detector that judged the groups again, if one was chosen. */
  detector: detectorSchema.optional(),
  /** The function whose clones were asked for. Each of them then makes a group of two with it, closest first. */
  subject: memberSchema.optional(),
  /** With a base, only the groups that have a new member are given. */
  base: z.string().optional(),
  /** Those whose merging would save the most code come first. */
  groups: z.array(groupSchema),
  drifts: z.array(driftSchema),
  /** The number of groups left out because someone dismissed them. */
  dismissed: z.int(),
  /** The number of pairs that are kept apart because people labelled them as no clones. */
  denied: z.int().optional(),
  scanned: z.object({ files: z.int(), cachedFiles: z.int(), functions: z.int(), lines: z.int() }),
  /** If functions were run: the pairs that looked likely, how many of them ran, and how many of those could not be told. */
  ran: z.object({ candidates: z.int(), pairs: z.int(), undecided: z.int() }).optional(),
  passedOver: passedOverSchema,
  /** What went wrong without stopping the scan. */
  warnings: z.array(problemSchema),
});
export type ClonesReport = z.infer<typeof clonesReportSchema>;

/** Core similarity, non-core similarity, non-core difference, core difference. */
export const segmentValueSchema = z.literal([2, 1, -1, -2]);
export type SegmentValue = z.infer<typeof segmentValueSchema>;

export const sideSchema = z.enum(['a', 'b']);
export type Side = z.infer<typeof sideSchema>;

const segmentSchema = z.object({
  /** Its index in the report's `segments`. */
  id: z.int(),
  side: sideSchema,
  /** With columns. */
  location: locationSchema,
  /** Offsets in its function's `source`. */
  start: z.int(),
  end: z.int(),
  value: segmentValueSchema,
  labelledBy: z.enum(['inquest', 'person']),
  /** The segments that answer to it in the other function. */
  counterparts: z.array(z.int()),
  /** Its Shapley value: what its presence adds to the score. Absent if the detector could not be asked enough. */
  effect: z.number().optional(),
});
export type ReportedSegment = z.infer<typeof segmentSchema>;

const struckSchema = z.object({ side: sideSchema, location: locationSchema, start: z.int(), end: z.int() });

const counterfactualSchema = z.object({
  removed: z.enum(['similarities', 'differences', 'statement', 'part', 'segments']),
  scope: z.enum(['core', 'all']),
  /** The segments that were to go. */
  segments: z.array(z.int()),
  /** The code that went, to be struck through. It differs from the segments where the rest would not parse. */
  struck: z.array(struckSchema),
  /** The mutated source. */
  a: measuredTextSchema,
  b: measuredTextSchema,
  score: z.number(),
  clone: z.boolean(),
  flipped: z.boolean(),
});
export type Counterfactual = z.infer<typeof counterfactualSchema>;

/** `source` starts at the location's first column. */
const comparedSchema = z.object({ name: z.string(), location: locationSchema, source: measuredTextSchema });

export const cloneExplanationSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('clones-explain'),
  outcome: z.enum(['explained', 'not-run']),
  problem: problemSchema.optional(),
  detector: detectorSchema,
  a: comparedSchema.optional(),
  b: comparedSchema.optional(),
  clone: z.boolean(),
  /** The detector's belief, from 0 to 1, that they are clones. */
  score: z.number(),
  type: cloneTypeSchema.optional(),
  /** What a person said of the pair. */
  labelledClone: z.boolean().optional(),
  segments: z.array(segmentSchema),
  /** Similarities and differences in each scope, then single statements and parts, the most telling first. */
  counterfactuals: z.array(counterfactualSchema),
  /** The smallest removal found that flips the decision. Putting back any one of its segments undoes the flip. */
  smallestFlip: counterfactualSchema.optional(),
  confounding: z.object({ confounded: z.boolean(), note: z.string() }).optional(),
  /** The pair without the segments that the request toggled off. */
  toggled: counterfactualSchema.optional(),
  /** What came of running both, if that was asked for. */
  behaviour: cloneBehaviourSchema.optional(),
  warnings: z.array(problemSchema),
});
export type CloneExplanation = z.infer<typeof cloneExplanationSchema>;
