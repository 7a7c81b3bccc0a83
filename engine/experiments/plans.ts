import type { Observation } from '../languages/observations';
import type { Outline } from '../languages/running';
import type { RunPlan } from '../languages/value-plans';
import { patience } from './thresholds';

export interface Trial {
  plan: RunPlan;
  observation: Observation;
}

/** The step limit is low, since invented values often make a loop endless. */
export const runPlan = (changes: Partial<RunPlan> = {}): RunPlan => ({
  program: 0,
  seed: 0,
  prefer: 'likeliest',
  values: {},
  slots: {},
  pins: {},
  calls: [],
  inject: true,
  detailed: false,
  clockStep: 0.001,
  ...patience.run,
  ...changes,
});

/** A plan that gives every value and answer that the run had, to whichever program it is run with. */
export const replayOf = ({ plan, observation }: Trial): RunPlan => ({
  ...plan,
  values: { ...plan.values, ...Object.fromEntries(observation.choices.map(({ key, value }) => [key, value])) },
});

/** The lines on which a statement completed and none failed. */
export function executedLines({ statements }: Outline, { completed, failed }: Observation): Set<number> {
  const lineOf = (index: number) => statements[index]?.line ?? 0;
  const spoilt = new Set(failed.map(lineOf));
  return new Set(completed.map(lineOf).filter((line) => !spoilt.has(line)));
}

/** The code finished, in whatever way it meant to. */
export const endedWell = ({ outcome, exception }: Observation): boolean =>
  ['completed', 'returned', 'exited'].includes(outcome) || exception?.deliberate === true;
