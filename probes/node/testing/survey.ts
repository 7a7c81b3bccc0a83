// Used by the first draft of a regression test, to list all that the finished test could assert. It runs in the test's own realm.
import { surveyMark } from '../../../engine/languages/survey-mark';
import { attempt, factsOf, type Part, partsOf, type Surveyor } from '../facts';

const names = new Map<unknown, string>();
const surveyor: Surveyor = {
  mostParts: 3000,
  nameOf: (value) => names.get(value),
  partsOf: (expression, value) =>
    typeof value === 'function' ? callsOf(expression, Reflect.get(value, 'mock')?.calls) : partsOf(expression, value),
};

/** It ends the test, whose failure then holds the facts. */
export function report(
  raised: { error: unknown; isAtOnce: boolean } | undefined,
  subjects: Record<string, () => unknown>,
): never {
  const roots = Object.entries(subjects).flatMap(([name, read]) => attempt((): Part => [name, read()]));
  for (const [name, value] of roots) if (typeof value === 'function' && !names.has(value)) names.set(value, name);
  const error = raised && { type: String(Object(raised.error).name ?? typeof raised.error), isAtOnce: raised.isAtOnce };
  throw new Error(surveyMark + JSON.stringify({ error, facts: roots.flatMap((root) => factsOf(root, surveyor)) }));
}

/** Node's own mocks keep more than the arguments of each call. */
function callsOf(expression: string, calls: unknown): Part[] {
  if (!Array.isArray(calls)) return [];
  const count: Part = [`${expression}.mock.calls.length`, calls.length];
  if (calls.every(Array.isArray))
    return [...(calls.length > 0 ? [[`${expression}.mock.calls`, calls] as Part] : []), count];
  return [[`${expression}.mock.calls.map((call) => call.arguments)`, calls.map((call) => call.arguments)], count];
}
