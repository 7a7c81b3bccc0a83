import type { Choice } from '../../languages/observations';
import type { RunPlan, ValuePlan } from '../../languages/value-plans';
import type { MadeCall } from '../assertions/made-call';
import { type Simplification, simplerThan } from '../inputs/shrink';
import { replayOf } from '../plans';

const longestPlainText = 8;

/** The statements that bring a call's objects into their state. */
export const stepsOf = ({ observation }: MadeCall): string[] =>
  Object.values(observation.details?.constructed ?? {}).flatMap((statements) => statements.slice(1));

/** Plans with a step fewer, or a long text shorter. Numbers stay, since small ones tell faults apart less well. */
export function simplerCalls(made: MadeCall): Simplification<RunPlan>[] {
  const plan = replayOf(made);
  const stepsOut = ({ key, value, options = [] }: Choice): ValuePlan[] => {
    if (stepsOf(made).length === 0) return [];
    if (/\?(steps|properties)$/.test(key)) return options.slice(0, 3);
    return options[0]?.kind === 'none' && value.kind !== 'none' && /step|call \d/.test(key) ? [options[0]] : [];
  };
  const shorter = ({ value, options }: Choice) =>
    !options && value.kind === 'str' && value.value.length > longestPlainText ? simplerThan(value).slice(0, 3) : [];
  return [stepsOut, shorter].flatMap((change) =>
    made.observation.choices.flatMap((choice) =>
      change(choice).map((value) => ({
        name: JSON.stringify([choice.key, value]),
        to: { ...plan, values: { ...plan.values, [choice.key]: value } },
      })),
    ),
  );
}
