import { allTermsOf, type Call, type Item, type Parameter, rootOf, type Term } from '../../../languages/flow/flow';
import type { Seen } from '../../../languages/step-record';
import type { Cause } from './cause';
import type { Frame, Replay, Step } from './replay';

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

/** What an argument came to, where it is a variable or the one result of a recorded function. */
export function valueGiven(run: Replay, term: Term, step: Step): Seen | undefined {
  const [exit, other] = term.kind === 'call' ? framesOf(term, step).flatMap(({ exits }) => exits) : [];
  return exit && !other ? exit.value : run.valueOf(term, step);
}

/** The one argument of a constructor that became the part of its object that a cause is about. */
export function keptArgument(run: Replay, call: Call, focus: string[], { whole, step, tick, focus: own }: Cause) {
  const part = focus.length === own.length && focus[0] ? run.heap.partAt(whole, [focus[0]], tick) : undefined;
  if (!step || part === undefined || !/^\p{Lu}/u.test(call.name)) return undefined;
  const [item, rival] = call.given.filter(({ term }) => valueGiven(run, term, step) === part);
  return rival ? undefined : item;
}

export interface Reply {
  step: Step;
  call: Call;
}

/** The frames that began within one, at any depth. */
export const framesWithin = (frame: Frame): Frame[] =>
  frame.steps
    .flatMap((step) => step.callees.filter(({ caller }) => caller === step))
    .flatMap((inner) => [inner, ...framesWithin(inner)]);

/** The statements by which a function that library code called hands something to an object that it was given. */
export function repliesOf({ steps, routine }: Frame): Reply[] {
  const given = new Set(routine?.parameters.map(({ name }) => name));
  return steps.flatMap((step) => {
    const call = step.site?.header || step.site?.assignments.length ? undefined : step.site?.terms.at(-1);
    if (call?.kind !== 'call' || call.given.length === 0 || framesOf(call, step).length > 0) return [];
    let { receiver } = call;
    while (receiver?.kind === 'call') receiver = receiver.receiver;
    const name = receiver?.kind === 'name' ? rootOf(receiver) : undefined;
    return name && name !== routine?.self && given.has(name) ? { step, call } : [];
  });
}
