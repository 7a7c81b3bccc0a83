import type { Choice } from '../../languages/observations';
import { sizeOfCall } from '../assertions/call-log';
import { hasEnded, type MadeCall } from '../assertions/made-call';
import { stepsOf } from './simpler-calls';

/** A library raises these to turn an argument down, also where the function only passes them on. */
const refusals =
  /^(ValueError|KeyError|Illegal(Argument|State)Exception|NumberFormatException|NoSuchElementException)$/;
const harmless = /^(call|query|set|unset|await|log|yield)$/;
const costOfStandIns = 1000;
const costOfStep = 8;

/** Whether a test could make the same call, touch nothing outside itself, and expect what came of it. */
export function isExemplary(made: MadeCall): boolean {
  const { observation, asserted, inputs } = made;
  const { exception, details, refused = [], choices } = observation;
  if (!hasEnded(made) || !details?.call || refused.length > 0 || details.notices?.length) return false;
  if (exception && !exception.deliberate && (exception.origin || made.isInvented || !refusals.test(exception.type)))
    return false;
  if (asserted.misfit && !exception?.deliberate) return false;
  if (asserted.isUnsure && details.call.receiver) return false;
  if (asserted.unfinished && (details.call.form === 'generator' || details.call.reading)) return false;
  const roots = [...inputs.values()].flatMap((parts) => [
    ...(parts[0]?.key.match(/^[\w$]+/) ?? []),
    // A stand-in inside an input, such as a service's repository, may go by a variable of its own.
    ...parts.flatMap(({ key, value }) => (value.kind === 'object' && key.match(/[\w$]+$/)) || []),
  ]);
  const isOfInput = (key: string) => roots.includes(key.match(/^(?:await )?([\w$]+)/)?.[1] ?? '');
  const isUsual = ({ value, options }: Choice) => JSON.stringify(value) === JSON.stringify(options?.[0]);
  return (
    details.events.every(({ kind, target }) => harmless.test(kind) && (/log|yield/.test(kind) || isOfInput(target))) &&
    choices.every(
      (each, at) => (at < asserted.inputs && each.value.kind !== 'object') || isOfInput(each.key) || isUsual(each),
    )
  );
}

/** A mock has to take the place of one of its inputs. */
export function hasStandIns({ isInvented, observation: { choices, details } }: MadeCall): boolean {
  const { constructed = {}, plain = [] } = details ?? {};
  const sources = Object.values(constructed)
    .join()
    .replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, '');
  // In the source of a real object, a stand-in is its key between angle brackets.
  if (isInvented || /(?<![\w>])<[\w$]/.test(sources)) return true;
  // An instance inside a real object is spelt in that object's source.
  const isInReal = (key: string) => Boolean(constructed[/^[\w$]+/.exec(key)?.[0] ?? '']?.length);
  return choices.some(
    ({ key, value: { kind } }) =>
      !constructed[key]?.length &&
      (kind === 'object' || (kind === 'instance' && !plain.includes(key) && !isInReal(key))),
  );
}

/** How much there is to read and to doubt in a call. */
export const costOf = (made: MadeCall): number =>
  sizeOfCall(made) +
  stepsOf(made).reduce((sum, step) => sum + costOfStep * (step.startsWith('try') ? 4 : 1), 0) +
  (hasStandIns(made) ? costOfStandIns : 0);

/** The same for calls that went the same way through the code. */
export const pathOf = ({ ending, observation: { completed, decided, exception } }: MadeCall): string =>
  JSON.stringify([ending, exception?.type, completed, decided]);

/** The comparisons that a call brought to their bounds, or next to them. */
const boundariesOf = ({ observation }: MadeCall): string =>
  (observation.details?.compared ?? [])
    .flatMap(({ line, site, left, right }) =>
      Math.abs(left - right) <= 1 ? `${site ?? line} ${Math.sign(left - right)}` : [],
    )
    .sort()
    .join();

/** The plainest call of each path and boundary, and then others of each in turn. Real objects come before mocks. */
export function spreadOut(calls: MadeCall[], most: number): MadeCall[] {
  const ranked = calls.map((made) => ({ made, cost: costOf(made) })).sort((a, b) => a.cost - b.cost);
  const seen = new Map<string, number>();
  const turnIn = (group: string) => {
    seen.set(group, (seen.get(group) ?? -1) + 1);
    return seen.get(group) ?? 0;
  };
  const known = new Set<string>();
  const placed = ranked.map(({ made, cost }) => {
    const { completed, decided = [], details } = made.observation;
    const ways = [...completed, ...decided.map((each) => `way ${each}`), ...boundariesOf(made).split(',')].map(String);
    const isNews = ways.some((each) => !known.has(each));
    for (const each of ways) known.add(each);
    const group = pathOf(made) + boundariesOf(made);
    const repeats = turnIn(group + JSON.stringify(details?.state?.result));
    // Neighbours in size tend to be alike, so every eighth comes first.
    const turn = turnIn(group);
    const order = isNews ? 0 : 1 + Math.min(turn, 1) + ((turn * 3) % 8) / 4 + Math.min(repeats, 2);
    return { made, order: order + (cost >= costOfStandIns && !isNews ? 8 : 0), isMocked: cost >= costOfStandIns };
  });
  return placed
    .sort((a, b) => a.order - b.order)
    .slice(0, most)
    .sort((a, b) => Number(a.isMocked) - Number(b.isMocked))
    .map(({ made }) => made);
}
