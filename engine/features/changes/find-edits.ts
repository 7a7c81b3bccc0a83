import { diffArrays } from 'diff';
import type { Definition, Step } from '../../languages/definitions';
import { crossedSteps, doubtAboutArgument, doubtAboutRework } from './bearings';
import { callName, formOf, groupBy, identityOf, isFunction, isImported, lastName, ownerOf } from './definition-keys';
import { type Pair, pairFunctions } from './pairing';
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
  /** Its decorators changed, or what they rest on, or the annotations that they may read. */
  isRedecorated: boolean;
  /** Statements changed places in a function that refuses some inputs, so another refusal may now come first. */
  movesExit: boolean;
  /** Why runs that agree would not settle it. */
  doubt?: string;
}

export interface Edits {
  edited: EditedFunction[];
  /** Functions that are on both sides, and that no edit but to comments or layout bears on. */
  untouched: Pair[];
  /** These have no counterpart, and no edited function leads to them. */
  added: Definition[];
  removed: Definition[];
  /** Changes outside any function that no function shows. */
  unjudged: Definition[];
}

/** Pairs the functions of two versions of a file, and finds what changed in or under each. */
export function findEdits(before: Definition[], after: Definition[], pairs = pairFunctions(before, after)): Edits {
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
    const reliesOn: EditedFunction['reliesOn'] = [earlier.changesFor(old), current.changesFor(now)];
    const isRedecorated =
      old.decorators !== now.decorators ||
      old.annotations !== now.annotations ||
      earlier.changesAround(old).length + current.changesAround(now).length > 0;
    if (formOf(old) === formOf(now) && !isRedecorated && reliesOn.flat().length === 0 && !renamed.has(old)) {
      edits.untouched.push([old, now]);
      continue;
    }
    const helpers = (side: 0 | 1) => reliesOn[side].flatMap((each) => (isFunction(each) ? each.steps.slice(1) : []));
    const { gone, come, deleted } = changedSteps(old.steps, now.steps);
    const isMoved = gone.some((step) =>
      come.some(({ form, nesting }) => form === step.form && nesting === step.nesting),
    );
    const movesExit = isMoved && now.steps.some(({ form }) => /^\W*(raise|throw)\b/.test(form));
    const users = (steps: Step[], side: Surroundings) => steps.filter((step) => side.changesUnder([step]).length > 0);
    const crossed = crossedSteps([old.steps, now.steps], [gone, come]);
    const lines: EditedFunction['lines'] = [
      linesOf([...gone, ...crossed[0], ...users(old.steps, earlier), ...helpers(0)]),
      linesOf([...come, ...crossed[1], ...users(now.steps, current), ...helpers(1)]),
    ];
    // The work may have gone to, or come from, something else that changed.
    const isAlone =
      reliesOn.flat().length === 0 && pairs.every(([one, other]) => one === old || formOf(one) === formOf(other));
    const doubt = isAlone
      ? (doubtAboutRework([old.steps, now.steps], [gone, come]) ?? doubtAboutArgument([gone, come], after))
      : undefined;
    edits.edited.push({
      old,
      new: now,
      lines,
      deletedLines: linesOf(deleted),
      reliesOn,
      isRedecorated,
      movesExit,
      doubt,
    });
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
    this.byName = groupBy(definitions, callName);
    const models = definitions.filter(({ kind, around }) => kind === 'class' && around).map(({ name }) => `${name}.`);
    // Whoever makes a model gets its fields.
    for (const each of definitions.filter((each) => each.kind === 'value' && models.includes(ownerOf(each)))) {
      if (!lastName(each).startsWith('_')) this.byName.get(lastName({ name: ownerOf(each).slice(0, -1) }))?.push(each);
    }
  }

  changesFor(definition: Definition): Definition[] {
    return [...new Set([...this.changesUnder(definition.steps), ...this.changesAround(definition)])];
  }

  /** A model that an annotation or a decorator names is judged by itself. */
  changesAround({ around = [] }: Definition): Definition[] {
    const isOfModel = (each: Definition): boolean =>
      (isImported(each) ? each.origins : [each]).every(({ kind, name }) => kind === 'class' || name.includes('.'));
    return this.changesUnder([{ mentions: around }]).filter((each) => !isOfModel(each));
  }

  changesUnder(steps: Pick<Step, 'mentions'>[]): Definition[] {
    if (this.changed.size === 0) return [];
    const names = new Set(steps.flatMap(({ mentions }) => mentions));
    const found: Definition[] = [];
    for (const name of names) {
      for (const each of this.byName.get(name) ?? []) {
        if (this.changed.has(each)) found.push(each);
        for (const mention of each.steps.flatMap(({ mentions }) => mentions)) names.add(mention);
      }
    }
    return [...new Set(found)];
  }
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
