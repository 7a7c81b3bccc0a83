import type { Subject } from '../../experiments/recorded/search-recorded';
import type { Definition } from '../../languages/definitions';
import { isFunction, lastName, ownerOf } from './definition-keys';
import type { EditedFunction } from './find-edits';
import type { Unit } from './project/file-edits';

type Versions = [old: Definition, now: Definition];

const mostAround = 12;

export const isPrivate = (each: Definition): boolean =>
  each.privateSignature !== undefined || Boolean(each.isSealed) || /^(_(?!_.*__$)|#)/.test(lastName(each));

/** The functions to record, so that callers' view of each wanted one is seen, and that view for each. */
export function watchesFor(
  [before, after]: [Definition[], Definition[]],
  edited: EditedFunction[],
  wanted: EditedFunction[],
): { functions: Versions[]; subjects: Subject[] } {
  const functions = wanted.map((each): Versions => [each.old, each.new]);
  const watch = (now: Definition): number[] => {
    const known = functions.findIndex((pair) => pair[1] === now);
    const namesakes = before.filter(
      (each) => each.name === now.name && each.decorators === now.decorators && isFunction(each),
    );
    const old =
      edited.find((each) => each.new === now)?.old ??
      namesakes.find(({ steps }) => steps[0]?.form === now.steps[0]?.form) ??
      namesakes[0];
    return known >= 0 ? [known] : old ? [functions.push([old, now]) - 1] : [];
  };
  const all = after.filter(isFunction);
  const subjects = wanted.map(({ new: now, lines }, at): Subject => {
    const faces = isPrivate(now) ? publicCallersOf(now, all) : [now];
    const isSibling = (each: Definition) =>
      ownerOf(now) !== '' &&
      ownerOf(each) === ownerOf(now) &&
      !isPrivate(each) &&
      !edited.some((other) => other.new === each);
    const siblings = all.filter(isSibling).slice(0, mostAround).flatMap(watch);
    return { watch: at, faces: faces.slice(0, mostAround).flatMap(watch), siblings, lines };
  });
  return { functions, subjects };
}

/** The unedited public functions that call a private one, each as if that one's edit were its own. */
export function throughCallers(helper: EditedFunction, { definitions, untouched }: Unit): EditedFunction[] {
  const callers = publicCallersOf(helper.new, definitions[1].filter(isFunction));
  return untouched
    .filter(([, now]) => callers.includes(now) && now !== helper.new)
    .map(([old, now]) => ({ ...helper, old, new: now, reliesOn: [[helper.old], [helper.new]] }));
}

export function publicCallersOf(helper: Definition, all: Definition[]): Definition[] {
  const found = new Set([helper]);
  for (const callee of found) {
    const callers = isPrivate(callee) ? all : [];
    for (const each of callers)
      if (each.steps.some(({ mentions }) => mentions.includes(lastName(callee)))) found.add(each);
  }
  return [...found].filter((each) => !isPrivate(each));
}
