import { Flows } from '../chain/flows';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { ProjectWords } from '../evidence/project-words';
import type { TestProject } from '../evidence/test-project';
import { type Trail, trailFinder } from '../evidence/trail-marks';
import { slipsInCalls } from './calls';
import { lonelyKeys, missedKeys } from './misspelt';
import { telltales } from './telltale';
import { unreadVariables, unusedNames } from './unused';

/** Each costs another parse of its file. */
const mostRead = 80;

/** Notes on each function's trail the signs of an everyday slip. */
export function markSlips(
  project: TestProject,
  evidence: GatheredEvidence,
  words: ProjectWords,
  trails: Trail[],
): void {
  const trailAt = trailFinder(project, trails);
  const slices = evidence.failing.flatMap((failed) => evidence.slices.get(failed) ?? []);
  const read = trails.length <= mostRead ? trails : trails.filter(({ inSlice }) => inSlice).slice(0, mostRead);
  for (const [trail, slip] of [
    ...slices.flatMap((slice) => [...missedKeys(slice, trailAt), ...slipsInCalls(project, slice, trailAt)]),
    ...lonelyKeys(project, words, read),
    ...telltales(project, read),
    ...unreadVariables(new Flows(project), read),
    ...unusedNames(project, words, read),
  ]) {
    trail.slips ??= [];
    const isKnown = trail.slips.some(({ text, mend }) => text === slip.text || (mend && mend.from === slip.mend?.from));
    const isTold = slip.kind === 'telltale' && trail.slips.some(({ line }) => line === slip.line);
    if (!isKnown && !isTold) trail.slips.push(slip);
  }
}
