import type { Unit } from '../evidence/function-index';
import { suspectFor } from '../evidence/other-suspects';
import { shareOfChangedCode } from '../ranking/rank-live';
import type { CaseState } from '../report/case-state';
import { changesSince } from './changes';

/**
 * Where no change can be taken back, uncommitted constants and data that the run read are weighed as uncommitted
 * functions are. Elsewhere an experiment says more of them.
 */
export async function suspectUntriedChanges(state: CaseState): Promise<void> {
  const { project, evidence, suspects } = state;
  const suspectOf = (unit: Unit) => suspects.find((suspect) => suspect.unit === unit);
  const wasRead = (unit: Unit) =>
    project.functions.isCode(unit.path) ? unit.topLevel && suspectOf(unit) : evidence.filesRead.has(unit.path);
  const hasChangedFunction = suspects.some(({ hunks }) => hunks.length > 0);
  const changed = (await changesSince(project, evidence, 'HEAD'))
    .flatMap(({ units, hunk }) => units.filter(wasRead).map((unit) => ({ unit, hunk })))
    .filter(({ unit }) => !suspectOf(unit)?.hunks.length);
  const units = new Set(changed.map(({ unit }) => unit));
  if (units.size === 0) return;

  for (const unit of units) if (!suspectOf(unit)) suspects.push(suspectFor(state, unit, evidence.failing));
  for (const { unit, hunk } of changed) suspectOf(unit)?.hunks.push(hunk);
  const share = suspects.length === units.size ? 1 : shareOfChangedCode / (hasChangedFunction ? 2 : 1);
  for (const suspect of suspects) {
    suspect.probability = (1 - share) * suspect.probability + (units.has(suspect.unit) ? share / units.size : 0);
    suspect.logit = Math.log(suspect.probability || Number.MIN_VALUE);
  }
  suspects.sort((a, b) => b.logit - a.logit);
}
