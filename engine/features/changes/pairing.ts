import type { Definition } from '../../languages/definitions';
import { formOf, groupBy, isFunction, lastName, ownerOf } from './definition-keys';

export type Pair = [old: Definition, now: Definition];

/** By name, and in order among namesakes such as a property's getter and setter. What is left may have been renamed. */
export function pairFunctions(before: Definition[], after: Definition[]): Pair[] {
  const [olds, news] = [new Set(before.filter(isFunction)), new Set(after.filter(isFunction))];
  const pairs: Pair[] = [];
  const pairBy = (keyOf: (each: Definition) => string, matches = (_old: Definition, _now: Definition) => true) => {
    const candidates = groupBy(olds, keyOf);
    for (const now of news) {
      const old = candidates.get(keyOf(now))?.find((each) => olds.has(each) && matches(each, now));
      if (old && olds.delete(old) && news.delete(now)) pairs.push([old, now]);
    }
  };
  const isUsed = (target: Definition, all: Definition[]) =>
    all.some((each) => each !== target && each.steps.some(({ mentions }) => mentions.includes(lastName(target))));
  // Overloads differ in their headers.
  pairBy(({ name, decorators, steps }) => `${name}\n${decorators}\n${steps[0]?.form}`);
  pairBy(({ name, decorators }) => `${name}\n${decorators}`);
  pairBy(({ name }) => name);
  pairBy(formOf);
  pairBy((each) => `${ownerOf(each)}\n${each.steps[0]?.form}`, areAlike);
  // With nothing else in the file to judge them by, a lone function is taken to be the other's successor.
  if (pairs.length === 0 && olds.size === 1)
    pairBy(
      () => '',
      (old, now) => !isUsed(old, before) && !isUsed(now, after),
    );
  // Nothing else calls a private function, so one that takes other arguments now is judged through its callers.
  const isReshaped = ([old, now]: Pair) =>
    old.privateSignature && now.privateSignature && old.privateSignature !== now.privateSignature && isUsed(now, after);
  return pairs.filter((pair) => !isReshaped(pair)).sort((a, b) => a[1].startLine - b[1].startLine);
}

export function areAlike(old: Definition, now: Definition): boolean {
  const wordsOf = ({ steps }: Definition) => new Set(steps.slice(1).flatMap(({ form }) => form.split(/[ ()]+/)));
  const [first, second] = [wordsOf(old), wordsOf(now)];
  return [...first].filter((word) => second.has(word)).length >= 0.75 * Math.max(first.size, second.size);
}
