import type { Observation } from './live-case';

/** In logits. They are set by judgement, since no training regression has a NaN or a warning to fit them to. */
const weights = { inSlice: 0.5, onlyHandsOn: -1, makesVoid: 4, warned: 3 };

/** What a function's part in the failure's slice, and a warning about it, add to its score. */
export function sliceCorrection({ inSlice, warned }: Observation): number {
  const warning = warned ? weights.warned : 0;
  if (!inSlice) return warning;
  const { computes, makesVoid } = inSlice;
  return warning + weights.inSlice + (computes ? 0 : weights.onlyHandsOn) + (makesVoid ? weights.makesVoid : 0);
}
