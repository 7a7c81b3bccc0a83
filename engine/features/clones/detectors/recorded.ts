import type { MutantName, Trial } from '../audit/measures';
import type { Detector, FunctionPair, Judgement } from './detector';

/** Recorded predictions hold no code, so an audit says which pair and which mutant it is asking about. */
export interface AuditedPair extends FunctionPair {
  audited?: { id: string; variant: 'orig' | 'rerun' | MutantName };
}

/** Gives the answers that one model gave earlier, and has none for any other pair. */
export function recordedDetector(name: string, trials: readonly Trial[]): Detector {
  const byId = new Map(trials.map((trial) => [trial.id, trial]));
  const recall = ({ audited }: AuditedPair): Judgement | undefined => {
    const trial = audited && byId.get(audited.id);
    if (!audited || !trial) return undefined;
    if (audited.variant === 'orig') return trial.intact;
    if (audited.variant !== 'rerun') return trial.mutants[audited.variant];
    return trial.rerun === undefined ? undefined : { clone: trial.rerun, score: Number(trial.rerun) };
  };
  return { name, origin: 'model', budget: 0, judge: async (pairs) => pairs.map(recall) };
}
