import { type Finding, type Side, VersionPair } from '../../experiments/checks/version-pair';
import { offerValues } from '../../experiments/inputs/offers';
import { plausibleOffers } from '../../experiments/inputs/plausible-offers';
import { type SearchResult, searchForDifference } from '../../experiments/search';
import { ConditionGoals, type UndecidedPart } from '../../experiments/steering/conditions';
import { Obstacles } from '../../experiments/steering/obstacles';
import { searchBudget } from '../../experiments/thresholds';
import { languageOf } from '../../languages/languages';
import type { Outline, ProgramSource, Runner } from '../../languages/running';
import { type RunPlan, withAddedParameters } from '../../languages/value-plans';
import { NativeCodeProblem } from '../../process/containment';
import { standInNotice } from '../../reports/view-wording';
import { linesOf as textOf } from '../../workspace/line-edits';
import type { Workspace } from '../../workspace/workspace';
import { withConstructed } from './constructed-search';
import { isFunction, lastName } from './definition-keys';
import type { EditedFunction } from './find-edits';

export interface Comparison {
  workspace: Workspace;
  path: string;
  texts: [string, string];
  /** Given where `texts` leave out what has nothing to do with the edit. */
  wholeTexts?: [string, string];
  /** Where the old version lay, and what lay around it. */
  baseline?: Pick<ProgramSource, 'path' | 'neighbours'>;
  edited: EditedFunction;
  isCalledWithNew?: boolean;
  isComplete?: boolean;
  /** It is one of several callers of what was edited, and may well have no way to all of that. */
  isThroughCaller?: boolean;
  /** Given for a language whose runner can construct objects. */
  construction?: { isConstructorEdited: boolean };
  seed: number;
}

export type Evidence = { notices: string[] } & (
  | { kind: 'not-run'; reason: string }
  | (Omit<SearchResult, 'reached'> & {
      kind: 'ran';
      /** The keys of the old version's arguments. */
      parameters: string[];
      /** On each side, the changed lines that can run, and those that did. */
      lines: [number[], number[]];
      reachedLines: [number[], number[]];
      /** The current text's lines that any run completed, whether or not its inputs fitted. */
      visitedLines: number[];
      undecided: UndecidedPart[];
      compilesAlike: boolean;
      /** Calls can show all that the edit to its decorators does. */
      seesDecorators: boolean;
    })
);

interface Detour {
  calls: [number[], number[]];
  statements: number[];
  values?: RunPlan['values'];
}

/** Runs the two versions of one function, each in its own version of the module. */
export function compareFunction(runner: Runner, comparison: Comparison): Promise<Evidence> {
  return runBoth(runner, comparison).catch((error: unknown) => {
    if (!(error instanceof NativeCodeProblem)) throw error;
    return { kind: 'not-run', reason: error.asClause, notices: [] };
  });
}

export function sourcesOf(comparison: Comparison): ProgramSource[] {
  const { path, texts, edited } = comparison;
  return [edited.old, edited.new].map(
    ({ name, steps }, side): ProgramSource => ({
      path,
      text: texts[side] ?? '',
      wholeText: comparison.wholeTexts?.[side],
      function: name,
      isCalledWithNew: comparison.isCalledWithNew,
      isComplete: comparison.isComplete && !comparison.wholeTexts,
      line: steps[0]?.line,
      ...(side === 0 && comparison.baseline),
    }),
  );
}

async function runBoth(runner: Runner, comparison: Comparison): Promise<Evidence> {
  const { workspace, texts, edited, seed } = comparison;
  const sources = sourcesOf(comparison);
  const loaded = await runner.load(workspace, sources);
  if (loaded.event === 'rejected')
    return { kind: 'not-run', reason: `it could not be loaded: ${loaded.message}`, notices: [] };
  const [old, now] = loaded.programs;
  if (!old || !now) throw new Error('The runner loaded fewer programs than it was given.');
  const outlines = [old, now] as const;
  const bySide = <T>(make: (side: Side) => T): [T, T] => [make(0), make(1)];
  const offers = plausibleOffers(offerValues(loaded, sources), loaded);
  const notices = (await runner.offer(offers)).map(standInNotice);
  const changed = bySide((side) =>
    outlines[side].statements.flatMap(({ line }, index) =>
      edited.lines[side].includes(line) || (edited.isRedecorated && outlines[side].wrapping?.includes(index))
        ? [index]
        : [],
    ),
  );
  const words = texts.map(wordsIn);
  const ownWords = [edited.old, edited.new].map(({ startLine, endLine }, side) =>
    wordsIn(textOf(texts[side] ?? '', startLine, endLine)),
  );
  // A global that only one version has, such as a new cache, is that version's own business.
  const isShared = (name: string) => words.every((each) => each.has(name.split('.')[0] ?? name));
  const reliedOn = new Set(
    edited.reliesOn
      .flat()
      .filter((each) => !isFunction(each))
      .map(lastName),
  );
  const conditions = new ConditionGoals(outlines, changed, {
    isOneSided: (name) => ownWords.some((each) => !each.has(name)),
    isEdited: (name) => reliedOn.has(name),
  });
  const goal = { changed, conditions, seed };
  // Some lines are out of any present caller's reach: those of an inner function that is only handed on, as a
  // decorator's is, and those that need a new optional parameter.
  const detours: Detour[] = innerCalls(outlines, changed[1]).slice(0, 3);
  if (now.parameters.some((key) => !old.parameters.includes(key))) {
    detours.push({ calls: [[], []], statements: changed[1], values: withAddedParameters });
  }
  const own = { ...goal, mostRuns: searchBudget.runs - detours.length * searchBudget.runsOfDetour };
  const direct = new VersionPair(runner, loaded, offers, isShared);
  const invented = await searchForDifference(direct, {
    ...own,
    spareRounds: comparison.isThroughCaller ? undefined : languageOf(comparison.path)?.running.spareRounds,
  });
  const { construction } = comparison;
  const result = construction
    ? await withConstructed(direct, own, invented, construction.isConstructorEdited)
    : invented;
  for (const { calls, statements, values } of detours) {
    const isTried =
      statements.every((index) => result.reached[1].has(index)) && conditions.undecided(result.reached).length === 0;
    if (result.witness || isTried) continue;
    const versionPair = new VersionPair(runner, loaded, offers, isShared, calls);
    const more = await searchForDifference(versionPair, { ...goal, values, mostRuns: searchBudget.runsOfDetour });
    result.witness = more.witness;
    result.runs += more.runs;
    result.reached = bySide((side) => new Set([...result.reached[side], ...more.reached[side]]));
  }
  const failure = result.witness && failedDefinitionUnder(result.witness);
  if (failure) return { kind: 'not-run', reason: `only stand-ins differed: ${failure.slice(0, -1)}`, notices };
  const linesOf = (side: Side, indexes: number[]) =>
    [...new Set(indexes.map((index) => outlines[side].statements[index]?.line ?? 1))].sort((a, b) => a - b);
  const isReached = (side: Side, index: number) =>
    result.reached[side].has(index) ||
    result.witness?.[side === 0 ? 'old' : 'new'].observation.completed.includes(index);
  // In `if (a) return b`, the line has not been tried until the `return` has. Making a function tries nothing.
  const wholeLines = (side: Side, among: number[], isDone: (index: number) => unknown) => {
    const headers = new Set(outlines[side].functions.map(({ statement }) => statement));
    const open = changed[side].filter((index) => !isDone(index) && !headers.has(index));
    return linesOf(side, among.filter(isDone)).filter((line) => !linesOf(side, open).includes(line));
  };
  return {
    ...result,
    kind: 'ran',
    notices,
    parameters: old.parameters,
    undecided: conditions.undecided(result.reached),
    seesDecorators: Boolean(old.wrapping && now.wrapping),
    compilesAlike:
      Boolean(old.compiled) &&
      old.compiled === now.compiled &&
      edited.reliesOn.every((own, side) => own.every((each) => outlines[side]?.inlined?.includes(lastName(each)))),
    visitedLines: wholeLines(1, [...result.visited], (index) => result.visited.has(index)),
    lines: bySide((side) => linesOf(side, changed[side])),
    reachedLines: bySide((side) => wholeLines(side, changed[side], (index) => isReached(side, index))),
  };
}

const wordsIn = (text: string) => new Set(text.match(/[\p{L}\p{N}_$]+/gu));

/** Why a name of the file had to be invented, if the difference is merely between two ways of asking its stand-in. */
function failedDefinitionUnder({ old, difference }: Finding): string | undefined {
  const name = /^\w+(?=\.)/.exec(difference.old)?.[0];
  if (difference.aspect !== 'result' || !name || !difference.new.startsWith(`${name}.`)) return undefined;
  return old.observation.details?.notices?.find((notice) => notice.startsWith(`${name} is invented`));
}

/** The functions inside the target that hold changed statements, with the calls that get into each on both sides. */
function innerCalls([old, now]: readonly [Outline, Outline], changed: number[]) {
  const obstacles = new Obstacles(now);
  const found = new Map<string, Detour>();
  const nameIn = (outline: Outline, index: number) =>
    outline.functions[index]?.name.replace(outline.functions[outline.target ?? -1]?.name ?? '', '');
  for (const statement of changed) {
    const calls = obstacles.callsFor(statement);
    const earlier = calls.map((call) =>
      old.functions.findIndex((_, index) => nameIn(old, index) === nameIn(now, call)),
    );
    if (calls.length < 2 || calls[0] !== now.target || earlier.includes(-1)) continue;
    const statements = [...(found.get(calls.join())?.statements ?? []), statement];
    found.set(calls.join(), { calls: [earlier, calls], statements });
  }
  return [...found.values()];
}
