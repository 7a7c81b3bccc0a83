import type { Observation } from '../../languages/observations';
import { bearingOn } from '../../languages/witness-values';
import type { Side, Witness } from '../../reports/check';
import { effectsOf, endingOf } from './differences';
import type { Finding } from './version-pair';

const mostListed = 30;
const mostAssumed = 3;

/** `parameters` are the keys of the first side's arguments. */
export function describeWitness({ old, new: now, difference }: Finding, parameters: string[]): Witness {
  const supplied = [old, now].flatMap(({ observation }) => observation.details?.injected ?? []);
  const inputs = new Map(supplied.reverse().map(({ identity, value }) => [identity, value]));
  const made = Object.entries(old.observation.details?.constructed ?? {}).filter(
    ([key, made]) => !key.includes('<') && made.length > 0,
  );
  for (const [key, statements] of made) inputs.set(key, statements.join('; '));
  const { receiver } = old.observation.details?.call ?? {};
  const first = [
    ...(receiver && made.some(([key]) => key === receiver) && !parameters.includes(receiver) ? [receiver] : []),
    ...parameters,
  ];
  const counts = bearingOn({ old: old.observation, new: now.observation, difference });
  const others = [...inputs]
    .reverse()
    .filter(([name, value]) => !first.includes(name) && value !== '<object>' && counts(name));
  const answered = others.filter(([name]) => name.endsWith(')')).slice(0, mostAssumed);
  const given = first.flatMap((name) => (inputs.has(name) ? [[name, inputs.get(name)]] : []));
  return {
    source: old.plan.constructs || made.length > 0 ? 'constructed' : 'invented',
    assumes: answered.map(([call]) => `${call} can answer as shown, as its code was not run`),
    inputs: [...given, ...others].slice(0, mostListed).map(([name = '', value = '']) => ({ name, value })),
    old: sideOf(old.observation),
    new: sideOf(now.observation),
    difference,
  };
}

const sideOf = (observation: Observation): Side => ({
  outcome: observation.outcome,
  summary: endingOf(observation),
  line: observation.line || undefined,
  output: observation.details?.output ?? '',
  calls: effectsOf(observation)
    .slice(0, mostListed)
    .map(({ text }) => text),
});
