import { diffArrays } from 'diff';
import type { Definition, Step } from '../../languages/definitions';
import { formOf, groupBy, identityOf, isFunction, lastName, ownerOf } from './definition-keys';
import { reordered, unjudgedAmong } from './unjudged';

/** A function whose behaviour an edit may have changed. */
export interface EditedFunction {
  old: Definition;
  new: Definition;
  /** The first lines of the changed statements on each side, those of helpers that only one side has included. */
  lines: [number[], number[]];
  /** The old side's lines that nothing took the place of. */
  deletedLines: number[];
  /** What else changed that it relies on, in each version. */
  reliesOn: [Definition[], Definition[]];
}

export interface Edits {
  edited: EditedFunction[];
  /** Functions that are on both sides, and that no edit but to comments or layout bears on. */
  untouched: [Definition, Definition][];
  /** These have no counterpart, and no edited function leads to them. */
  added: Definition[];
  removed: Definition[];
  /** Changes outside any function that no function shows. */
  unjudged: Definition[];
}

/** Pairs the functions of two versions of a file, and finds what changed in or under each. */
export function findEdits(before: Definition[], after: Definition[]): Edits {
  const pairs = pairFunctions(before, after);
  const paired = new Set(pairs.flat());
  const renamed = new Set(pairs.filter(([old, now]) => old.name !== now.name).flat());
  const sides = [before, after].map((own, side) => {
    const others = new Set((side === 0 ? after : before).map(identityOf));
    const differs = (each: Definition) => !paired.has(each) && !others.has(identityOf(each));
    return new Surroundings(
      own.filter((each) => !paired.has(each)),
      new Set(own.filter(differs)),
    );
  });
  const [earlier, current] = sides as [Surroundings, Surroundings];
  const edits: Edits = { edited: [], untouched: [], added: [], removed: [], unjudged: [] };
  for (const [old, now] of pairs) {
    const reliesOn: EditedFunction['reliesOn'] = [earlier.changesUnder(old.steps), current.changesUnder(now.steps)];
    if (formOf(old) === formOf(now) && reliesOn.flat().length === 0 && !renamed.has(old)) {
      edits.untouched.push([old, now]);
      continue;
    }
    const helpers = (side: 0 | 1) => reliesOn[side].flatMap((each) => (isFunction(each) ? each.steps.slice(1) : []));
    const { gone, come, deleted } = changedSteps(old.steps, now.steps);
    const users = (steps: Step[], side: Surroundings) => steps.filter((step) => side.changesUnder([step]).length > 0);
    const lines: EditedFunction['lines'] = [
      linesOf([...gone, ...users(old.steps, earlier), ...helpers(0)]),
      linesOf([...come, ...users(now.steps, current), ...helpers(1)]),
    ];
    edits.edited.push({ old, new: now, lines, deletedLines: linesOf(deleted), reliesOn });
  }
  const judged = new Set(edits.edited.flatMap(({ reliesOn }) => reliesOn.flat()));
  const [lost, gained] = [earlier, current].map(({ changed }) => [...changed].filter((each) => !judged.has(each)));
  edits.removed = lost?.filter(isFunction) ?? [];
  edits.unjudged = [...unjudgedAmong(lost ?? [], gained ?? [], before), ...reordered(before, after)];
  edits.added = gained?.filter((each) => isFunction(each) && !edits.unjudged.includes(each)) ?? [];
  return edits;
}

const linesOf = (steps: Step[]) => [...new Set(steps.map(({ line }) => line))].sort((a, b) => a - b);

/** What is not judged by itself in one version: values, imports, classes, and functions that the other lacks. */
class Surroundings {
  private readonly byName: Map<string, Definition[]>;

  constructor(
    definitions: Definition[],
    readonly changed: Set<Definition>,
  ) {
    this.byName = groupBy(definitions, lastName);
  }

  changesUnder(steps: Step[]): Definition[] {
    if (this.changed.size === 0) return [];
    const names = new Set(steps.flatMap(({ mentions }) => mentions));
    const found: Definition[] = [];
    for (const name of names) {
      for (const each of this.byName.get(name) ?? []) {
        if (this.changed.has(each)) found.push(each);
        for (const mention of each.steps.flatMap(({ mentions }) => mentions)) names.add(mention);
      }
    }
    return found;
  }
}

/** By name, and in order among namesakes such as a property's getter and setter. What is left may have been renamed. */
function pairFunctions(before: Definition[], after: Definition[]): [Definition, Definition][] {
  const [olds, news] = [new Set(before.filter(isFunction)), new Set(after.filter(isFunction))];
  const pairs: [Definition, Definition][] = [];
  const pairBy = (keyOf: (each: Definition) => string, matches = (_old: Definition, _now: Definition) => true) => {
    const candidates = groupBy(olds, keyOf);
    for (const now of news) {
      const old = candidates.get(keyOf(now))?.find((each) => olds.has(each) && matches(each, now));
      if (old && olds.delete(old) && news.delete(now)) pairs.push([old, now]);
    }
  };
  const isUsed = (target: Definition, all: Definition[]) =>
    all.some((each) => each !== target && each.steps.some(({ mentions }) => mentions.includes(lastName(target))));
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
  const isReshaped = ([old, now]: [Definition, Definition]) =>
    old.privateSignature && now.privateSignature && old.privateSignature !== now.privateSignature && isUsed(now, after);
  return pairs.filter((pair) => !isReshaped(pair)).sort((a, b) => a[1].startLine - b[1].startLine);
}

function areAlike(old: Definition, now: Definition): boolean {
  const wordsOf = ({ steps }: Definition) => new Set(steps.slice(1).flatMap(({ form }) => form.split(/[ ()]+/)));
  const [first, second] = [wordsOf(old), wordsOf(now)];
  return [...first].filter((word) => second.has(word)).length >= 0.75 * Math.max(first.size, second.size);
}

/** A statement that only moved to another depth counts as changed if nothing else did. */
function changedSteps(old: Step[], now: Step[], keyOf = (step: Step) => step.form): Record<Fate, Step[]> {
  const found: Record<Fate, Step[]> = { gone: [], come: [], deleted: [] };
  const parts = diffArrays(old, now, { comparator: (a, b) => keyOf(a) === keyOf(b) });
  for (const [at, { added, removed, value }] of parts.entries()) {
    if (added) found.come.push(...value);
    if (removed) found.gone.push(...value);
    if (removed && !parts[at + 1]?.added) found.deleted.push(...value);
  }
  const onlyMoved = parts.length === 1 && old.some((step, at) => step.nesting !== now[at]?.nesting);
  return onlyMoved && found.gone.length === 0 ? changedSteps(old, now, (step) => step.nesting + step.form) : found;
}
type Fate = 'gone' | 'come' | 'deleted';
