import * as z from 'zod';
import { cloneExplanationSchema, clonesReportSchema } from './clones';

/** A scan, cut down to what a side bar can list. */
export const shownClonesSchema = clonesReportSchema.extend({
  /** `size` also counts the members that are not listed. */
  groups: z.array(clonesReportSchema.shape.groups.element.extend({ size: z.int() })),
  groupCount: z.int(),
});
export type ShownClones = z.infer<typeof shownClonesSchema>;

/** An explanation, and what the user has tried on it. `toggled` is the removal that the source shows. */
export const shownPairSchema = cloneExplanationSchema.extend({
  /** The segments that are switched off. They run ahead of `toggled` while the detector is being asked. */
  off: z.array(z.int()),
  /** The index of `toggled` in `removalsOf`, if it was chosen from there. */
  chosen: z.int().optional(),
  isAsking: z.boolean(),
  isRunning: z.boolean(),
});
export type ShownPair = z.infer<typeof shownPairSchema>;

/** What the user can choose to see struck through. The first is nothing. */
export const removalsOf = ({ smallestFlip, counterfactuals }: ShownPair) => [
  undefined,
  ...(smallestFlip ? [smallestFlip] : []),
  ...counterfactuals,
];

/** Each pair that the list offers to compare. An action names one by its index. */
export const comparisonsOf = ({ groups, drifts }: ShownClones) => [
  ...groups
    .flatMap((group) => group.parts ?? [group])
    .flatMap(({ members: [first, ...others] }) => others.flatMap((b) => (first ? { a: first, b } : []))),
  ...drifts.flatMap(({ edited, twins }) => twins.map((b) => ({ a: edited, b }))),
];
