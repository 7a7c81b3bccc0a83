import { allTermsOf, type Call, type Item, type Parameter } from '../../../languages/flow/flow';
import type { Frame, Step } from './replay';

const matches = new WeakMap<Step, Map<Call, Frame[]>>();

/** The calls that a step's statement holds, each with the frames of that name that began during it. */
export function callsOf(step: Step): Map<Call, Frame[]> {
  const known = matches.get(step);
  if (known) return known;
  const terms = (step.site?.terms ?? []).flatMap(allTermsOf);
  const calls = terms.filter((term) => term.kind === 'call');
  const options = terms.flatMap((term) =>
    term.kind === 'choice' ? term.options.filter((each) => each !== term.test) : [],
  );
  const optional = new Set(options.flatMap(allTermsOf));
  const framesFor = (call: Call) => {
    const frames = step.callees.filter((frame) => frame.caller === step && frame.routine?.name === call.name);
    const namesakes = calls.filter(({ name }) => name === call.name);
    // Where the counts agree, the calls were made in the order in which they are written.
    const made = [namesakes, namesakes.filter((each) => !optional.has(each))].find(
      ({ length }) => length === frames.length,
    );
    return made ? frames.filter((_, i) => made[i] === call) : frames;
  };
  const matched = new Map(calls.map((call) => [call, call.name ? framesFor(call) : []]));
  matches.set(step, matched);
  return matched;
}

/** A statement is read once for each job that it does, so a call is known by its text. */
export function framesOf(call: Call, step: Step): Frame[] {
  const same = [...callsOf(step)].filter(([each]) => each.text === call.text && each.line === call.line);
  return [...new Set(same.flatMap(([, frames]) => frames))];
}

/** The frames that ran during a step, and that none of its calls names: callbacks, handlers, operators. */
export function unnamedCallees(step: Step): Frame[] {
  const named = new Set([...callsOf(step).values()].flat());
  return step.callees.filter((frame) => !named.has(frame));
}

/** The one call that began a frame. */
export function callOf(frame: Frame): Call | undefined {
  const [call, rival] = frame.caller ? [...callsOf(frame.caller)].filter(([, frames]) => frames.includes(frame)) : [];
  return rival ? undefined : call?.[0];
}

/** `unknown` where a spread hides which argument it was. */
export function argumentFor({ name, position, path }: Parameter, { given }: Call): Item | 'omitted' | 'unknown' {
  const named = given.find(({ key }) => key === name);
  if (named) return named;
  if (!path || given.some(({ isSpread }) => isSpread)) return 'unknown';
  return given.filter(({ key }) => key === undefined)[position] ?? 'omitted';
}
