import type { Definition } from '../../languages/definitions';
import { identityOf, isFunction, lastName, ownerOf } from './definition-keys';

/** Of the changes that no function of the file leads to, those that code elsewhere could notice. */
export function unjudgedAmong(lost: Definition[], gained: Definition[], before: Definition[]): Definition[] {
  const among = (all: Definition[], name: string) => all.some((each) => each.name === name);
  const matters = (each: Definition) => {
    // The language calls such a method by itself, so adding one changes what the class's objects do.
    const isImplicit = each.isImplicit || (isFunction(each) && /^__\w+__$/.test(lastName(each)));
    if (isImplicit && among(before, ownerOf(each).slice(0, -1))) return true;
    if (isFunction(each)) return false;
    return each.kind === 'code' || among(each.kind === 'import' ? lost : before, each.name);
  };
  const wasInUse = (each: Definition) =>
    each.kind === 'code' || (/^(value|class)$/.test(each.kind) && !lastName(each).startsWith('_'));
  return [...gained.filter(matters), ...lost.filter(wasInUse)];
}

/** Statements that changed places where order counts: a class's fields, and a statement that uses what another sets. */
export function reordered(before: Definition[], after: Definition[]): Definition[] {
  const isStatement = ({ kind }: Definition) => kind === 'value' || kind === 'code';
  const places = new Map<string, number[]>();
  for (const [at, each] of before.filter(isStatement).entries()) {
    places.set(identityOf(each), [...(places.get(identityOf(each)) ?? []), at]);
  }
  const kept = after.filter(isStatement).flatMap((each) => {
    const was = places.get(identityOf(each))?.shift();
    return was === undefined ? [] : [{ each, was }];
  });
  if (kept.every(({ was }, at) => was > (kept[at - 1]?.was ?? -1))) return [];
  const uses = (one: Definition, other: Definition) =>
    one.steps.some(({ mentions }) => mentions.includes(lastName(other)));
  const interact = (a: Definition, b: Definition) =>
    ownerOf(a) === ownerOf(b) && (ownerOf(a) !== '' || uses(a, b) || uses(b, a));
  return kept
    .filter(({ each, was }, at) => kept.slice(at + 1).some((later) => later.was < was && interact(each, later.each)))
    .map(({ each }) => each);
}
