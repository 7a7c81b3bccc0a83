import * as z from 'zod';
import type { GuardOrders } from '../../../process/containment';
import type { Recording } from '../../recording';
import { type RunOptions, testResultSchema } from '../../testing';

export type Framework = 'vitest' | 'jest' | 'mocha' | 'node';

/**
 * One load of one test file by the project's runner, with some of its tests run. No JavaScript runner can be held
 * with its tests loaded, so listing is a pass too, with no test wanted.
 */
export interface Pass extends RunOptions {
  framework: Framework;
  /** The folder of the runner's package. */
  runner: string;
  runnerArgs: string[];
  nodeArgs: string[];
  root: string;
  file: string;
  /** What the ids of the file's tests start with. */
  label: string;
  /** Without it, all that the project does not leave out. */
  ids?: string[];
  /** Tests whose titles end like this are wanted too. */
  name?: string;
  stopAtFailure: boolean;
  /** It may run in a process that earlier passes have used, where the libraries are loaded already. */
  mayReuse?: boolean;
  instrumented: boolean;
  /** Takes the place of the counters. */
  recording?: Recording;
  overlay: Record<string, string>;
  /** Each session hears for itself whether its overlay was loaded, although they may share a probe. */
  session: string;
  /** By path: how often a file has been saved since the probe started. */
  saves: Record<string, number>;
  containment?: GuardOrders;
  /** Where Jest may keep what it has compiled, and the others the text with counters. */
  cache: string;
}

/** An error as it was thrown. */
const thrownSchema = z.object({
  phase: z.enum(['import', 'setup', 'call', 'teardown']),
  name: z.string(),
  message: z.string(),
  stack: z.string(),
  assertion: z.boolean(),
});
export type Thrown = z.infer<typeof thrownSchema>;

const listedSchema = z.object({
  id: z.string(),
  titles: z.array(z.string()),
  /** Where it is declared: a stack, or a line of the file. */
  origin: z.union([z.string(), z.int()]),
  leftOut: z.boolean(),
  mayHaveSubtests: z.boolean().optional(),
});
export type Listed = z.infer<typeof listedSchema>;

/** What probes/node/testing says during a pass. */
export const passEventSchema = z.discriminatedUnion('event', [
  /** `shift` is how many lines were put above the file's own. */
  z.object({ event: z.literal('loaded'), file: z.string(), shift: z.int() }),
  z.object({ event: z.literal('tests'), tests: z.array(listedSchema) }),
  z.object({ event: z.literal('started'), id: z.string() }),
  z.object({ event: z.literal('result'), result: testResultSchema, thrown: thrownSchema.optional() }),
  z.object({ event: z.literal('refused'), action: z.string() }),
  /** A test is out of time, and only ending the process stops it. */
  z.object({ event: z.literal('stuck') }),
  /** `ending` is how the process of the tests ended, if it did. With `isAsNew`, another session may have the probe. */
  z.object({ event: z.literal('done'), ending: z.string().optional(), isAsNew: z.boolean() }),
]);
export type PassEvent = z.infer<typeof passEventSchema>;
