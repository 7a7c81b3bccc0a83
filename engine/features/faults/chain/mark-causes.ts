import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { TestProject } from '../evidence/test-project';
import { type Trail, trailFinder } from '../evidence/trail-marks';
import { callsOf } from './calls';
import type { Step } from './replay';
import { handsOn, voidSources } from './slice';

/** Warnings that say that the line did not do what it was written for. */
const slipWarning = /never awaited|ChainedAssignment|SettingWithCopy/;

/** Notes on each function's trail what part it has in the slices of the failures, and what the runs warned of in it. */
export function markCauses(project: TestProject, evidence: GatheredEvidence, trails: Trail[]): void {
  const trailAt = trailFinder(project, trails);
  for (const slice of evidence.failing.flatMap((failed) => evidence.slices.get(failed) ?? [])) {
    const sources = voidSources(slice);
    const farthest = Math.max(1, ...slice.distances.values());
    for (const [cause, distance] of slice.distances) {
      const trail = trailAt(cause.path, cause.line);
      if (!trail) continue;
      trail.inSlice ??= { lines: new Set(), ownLines: new Set(), computes: false, depth: distance / farthest };
      const { inSlice } = trail;
      inSlice.lines.add(cause.line).add(cause.span.startLine);
      if (!cause.step || !onlyDelegates(cause.step)) {
        for (let line = cause.span.startLine; line <= cause.span.endLine; line++) inSlice.ownLines.add(line);
      }
      inSlice.computes ||= !handsOn(cause);
      if (sources.includes(cause)) inSlice.voidLine ??= cause.line;
    }
    for (const { ending, steps, path } of slice.run.frames.values()) {
      const last = steps.at(-1);
      const trail = last && ending === 'raised' && last.callees.at(-1)?.ending !== 'raised' && trailAt(path, last.line);
      if (trail) trail.threwAt = last.line;
    }
  }
  for (const { text, file, line } of evidence.failing.flatMap((failed) => evidence.warnings.get(failed) ?? [])) {
    const trail = file && line && slipWarning.test(text) ? trailAt(file, line) : undefined;
    if (trail && line) trail.warning ??= { text, line };
  }
}

const onlyDelegates = (step: Step): boolean =>
  [...callsOf(step).values()].flat().length > 0 && !step.site?.terms.some(({ kind }) => kind === 'mixed');
