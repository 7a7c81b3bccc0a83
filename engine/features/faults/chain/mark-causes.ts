import type { Dossier } from '../evidence/dossier';
import type { Lab } from '../evidence/lab';
import type { Trail } from '../evidence/trail-marks';
import { handsOn, voidSources } from './slice';

/** Warnings that say that the line did not do what it was written for. */
const slipWarning = /never awaited|ChainedAssignment|SettingWithCopy/;

/** Notes on each function's trail what part it has in the slices of the failures, and what the runs warned of in it. */
export function markCauses(lab: Lab, dossier: Dossier, trails: Trail[]): void {
  const byUnit = new Map(trails.map((trail) => [trail.unit, trail]));
  const trailAt = (path: string, line: number) => {
    const unit = lab.functions.functionAt(path, line);
    return unit && byUnit.get(unit);
  };
  for (const slice of dossier.failing.flatMap((failed) => dossier.slices.get(failed) ?? [])) {
    const sources = voidSources(slice);
    for (const cause of slice.distances.keys()) {
      const trail = trailAt(cause.path, cause.line);
      if (!trail) continue;
      trail.inSlice ??= { lines: new Set(), computes: false };
      const { inSlice } = trail;
      inSlice.lines.add(cause.line);
      inSlice.computes ||= !handsOn(cause);
      if (sources.includes(cause)) inSlice.voidLine ??= cause.line;
    }
  }
  for (const { text, file, line } of dossier.failing.flatMap((failed) => dossier.warnings.get(failed) ?? [])) {
    const trail = file && line && slipWarning.test(text) ? trailAt(file, line) : undefined;
    if (trail && line) trail.warning ??= { text, line };
  }
}
