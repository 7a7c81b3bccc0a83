import * as z from 'zod';
import { shardSchema } from '../../workspace/shard';
import { workspaceRequestSchema } from '../../workspace/workspace-request';
import type { CodeFunction, Detector } from './detectors/detector';

/** Any line of a function, of which the innermost is meant. With `endLine`, statements that take up just those lines. */
const placeSchema = z.object({ file: z.string(), line: z.int().positive(), endLine: z.int().positive().optional() });
export type Place = z.infer<typeof placeSchema>;

export const clonesRequestSchema = workspaceRequestSchema.extend({
  /** Files and folders. With none, the working directory. */
  paths: z.array(z.string()).optional(),
  /** A git ref. Only the clones that are new since then are reported. */
  base: z.string().optional(),
  /** Asks for the clones of this function alone. */
  of: placeSchema.optional(),
  /** For `addSameJobs`: how many pairs to run, and the seed of their inputs. */
  pairs: z.int().positive().optional(),
  seed: z.int().nonnegative().optional(),
  /** Parses this part of the files first, and shares it through the cache folder. The report is still whole. */
  shard: shardSchema.optional(),
  /** If false, git is not asked about uncommitted edits, since a repository can make it start programs. */
  isTrusted: z.boolean().optional(),
});
export type ClonesRequest = z.infer<typeof clonesRequestSchema>;

export const explainClonesRequestSchema = workspaceRequestSchema.extend({
  a: placeSchema,
  b: placeSchema,
  seed: z.int().optional(),
  /** The ids of segments to leave out. Only `toggled` is then worked out, which asks the detector about two pairs. */
  toggled: z.array(z.int()).optional(),
});
export type ExplainClonesRequest = z.infer<typeof explainClonesRequestSchema>;

export const cloneEditRequestSchema = clonesRequestSchema.omit({ of: true, pairs: true, shard: true }).extend({
  /** `merge` joins a group's members. `follow` gives the twins of an edited function or block the same edit. */
  action: z.enum(['merge', 'follow']),
  /** A group's id, or its first characters. */
  id: z.string().min(4).optional(),
  /** In place of `id`: one member of the group, or just those to merge. For `follow`, a line of the edited code. */
  members: z.array(placeSchema).optional(),
  /** For the new function. */
  name: z
    .string()
    .regex(/^[\p{L}_$][\p{L}\p{N}_$]*$/u)
    .optional(),
});
export type CloneEditRequest = z.infer<typeof cloneEditRequestSchema>;

export interface CloneOptions {
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

export interface ExplainClonesOptions extends CloneOptions {
  /** The built-in one, unless given. */
  detector?: Detector;
}

/** A function or a block with its place in a file. `path` is canonical, and `start` is the offset of `source` in `fileText`. */
export interface PlacedFunction extends CodeFunction {
  unit: 'function' | 'block';
  name: string;
  fileText: string;
  start: number;
  /** As in a group's members. */
  fingerprint: string;
  shape: string;
}
