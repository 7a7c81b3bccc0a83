import { sandboxCure } from '../../engine/process/containment';
import type { Problem } from '../../engine/reports/common';
import { capabilitiesOf } from '../capabilities';

/** Rewords those of the engine's problems that the editor knows more about. */
export function editorProblem(problem: Problem, feature: string, languageId: string): Problem {
  if (problem.code === 'no-sandbox') {
    return { ...problem, cure: `${sandboxCure} Or run "Inquest: Reset Permissions" to be asked again.` };
  }
  if (problem.code !== 'unsupported-language' || capabilitiesOf(languageId)) return problem;
  return {
    ...problem,
    cause: `${feature} is not offered for this text, which the editor takes for “${languageId}”.`,
    cure: `${problem.cure} If it is such code, run "Change Language Mode".`,
  };
}
