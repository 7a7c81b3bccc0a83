import type { Contest, Finding } from '../../experiments/checks/contest';
import { runPlan } from '../../experiments/plans';
import { type SearchGoal, type SearchResult, searchForDifference } from '../../experiments/search';

/** Searches again with real objects, where the first search leaned on invented ones or fell short. Theirs is the last word. */
export async function withConstructed(
  contest: Contest,
  goal: SearchGoal,
  invented: SearchResult,
  isConstructorEdited: boolean,
): Promise<SearchResult> {
  const reachedAll = goal.changed.every((indexes, side) => indexes.every((each) => invented.reached[side]?.has(each)));
  if (!invented.witness && reachedAll && !isConstructorEdited) return invented;
  const [trial] = await contest.runner.run([runPlan({ constructs: true, detailed: true, terse: true })]);
  const keys = Object.keys(trial?.details?.constructed ?? {});
  if (keys.length === 0) return invented;
  const real = await searchForDifference(contest, { ...goal, constructs: true });
  const runs = invented.runs + real.runs;
  // Fields that are invented one by one have no one meaning for two constructors.
  const isUnreal = isConstructorEdited || (invented.witness && inventsAnswerOf(invented.witness, keys));
  if (real.witness || (isUnreal && (invented.witness || real.hasFitted))) return { ...real, runs };
  const both = (side: 0 | 1) => new Set([...invented.reached[side], ...real.reached[side]]);
  return { ...invented, runs, reached: [both(0), both(1)], hasFitted: invented.hasFitted || real.hasFitted };
}

/** It makes up what a method answers, although that method's class is at hand. */
const inventsAnswerOf = ({ old, new: now }: Finding, keys: string[]): boolean =>
  [...old.observation.choices, ...now.observation.choices].some(({ key }, _, all) => {
    const owner = /^(\w+)(\[|\.\w+\()/.exec(key)?.[1] ?? '';
    return keys.includes(owner) && all.some((each) => each.key === `${owner}?type`);
  });
