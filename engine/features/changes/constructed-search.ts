import { doubtAboutPrivate } from '../../experiments/checks/inner-state';
import { isConstant, isPrivateName } from '../../experiments/checks/snapshots';
import { choicesOf, type Finding, settledPlan, type VersionPair } from '../../experiments/checks/version-pair';
import { runPlan } from '../../experiments/plans';
import { type SearchGoal, type SearchResult, searchForDifference } from '../../experiments/search';
import { searchBudget } from '../../experiments/thresholds';
import type { Choice, Observation } from '../../languages/observations';

/**
 * Searches again with the project's own objects made by their constructors, and seen through their public methods.
 * A difference between invented objects stands only where it could occur with real ones.
 */
export async function withConstructed(
  versionPair: VersionPair,
  goal: SearchGoal,
  invented: SearchResult,
  isConstructorEdited: boolean,
): Promise<SearchResult> {
  const { witness } = invented;
  const keys = await keysOfRealObjects(versionPair, witness);
  const declared = versionPair.loaded.programs.flatMap(({ privateNames = [] }) => privateNames);
  const isPrivate = (name: string) => isPrivateName(name) || declared.includes(name);
  const isPrivateField = ({ path }: Choice) => path?.step.kind === 'member' && isPrivate(path.step.name);
  const isHidden = witness?.difference.path.split(/[^\w#]+/).some((name, at) => at > 0 && isPrivate(name));
  if (keys.length === 0 && !isHidden) return invented;
  const reachedAll = goal.changed.every((indexes, side) => indexes.every((each) => invented.reached[side]?.has(each)));
  const siblings = versionPair.loaded.programs[1]?.editedBeside ?? [];
  // It does the same in any state, so what another edited method makes of that state is that method's doing.
  const isAlike = !witness && reachedAll && !goal.conditions?.undecided(invented.reached).length;
  const [first, second] = versionPair.loaded.programs.map(({ compiled }) => compiled);
  const mostRuns = isAlike || (first && first === second) ? searchBudget.runsOfSecondLook : goal.mostRuns;
  const real = await searchForDifference(versionPair, {
    ...goal,
    mostRuns,
    avoids: isAlike ? siblings : [],
    constructs: true,
  });
  const runs = invented.runs + real.runs;
  if (real.witness) return { ...real, runs };
  const both = (side: 0 | 1) => new Set([...invented.reached[side], ...real.reached[side]]);
  const joined: SearchResult = {
    ...invented,
    runs,
    reached: [both(0), both(1)],
    hasFitted: invented.hasFitted || real.hasFitted,
    unobserved: invented.unobserved ?? real.unobserved,
    foundRows: invented.foundRows || (real.foundRows ?? invented.foundRows),
  };
  if (!witness) return joined;
  const [old = [], now = []] = [witness.old, witness.new].map(({ observation }) => fieldsRead(observation, keys));
  const oneSided = [...old, ...now].filter(({ key }) => old.some(hasKey(key)) !== now.some(hasKey(key)));
  // Fields that are invented one by one have no one meaning for two constructors, or under two names.
  const { functions = [], target } = versionPair.loaded.programs[1] ?? {};
  const isHelper = keys.length > 0 && isPrivate(functions[target ?? -1]?.name.split('.').at(-1) ?? '');
  const isShared = (isHidden || isHelper) && siblings.length > 0;
  const isReworked = isConstructorEdited || oneSided.some(isPrivateField) || isShared;
  const isUnreal = oneSided.length > 0 || standsInFor(witness, keys);
  if (isReworked) return { ...real, runs };
  if (isUnreal && real.hasFitted) return { ...real, runs, unobserved: real.unobserved ?? doubtOfArgument(witness) };
  const unobserved = real.hasFitted && doubtOf(witness, Boolean(isHidden), old.filter(isPrivateField));
  return unobserved ? { ...real, runs, unobserved } : joined;
}

/** Those that only a plan that `constructs` makes real. */
async function keysOfRealObjects(versionPair: VersionPair, witness: Finding | undefined): Promise<string[]> {
  const starts = [runPlan({ prefer: 'sturdiest' }), ...(witness ? [settledPlan(witness)] : [])];
  const plans = [true, false].flatMap((constructs) =>
    starts.map((plan) => ({ ...plan, constructs, detailed: true, terse: true, batched: true })),
  );
  const made = (await versionPair.runner.run(plans)).map(({ details }) => Object.keys(details?.constructed ?? {}));
  const always = made.slice(starts.length).flat();
  return made.slice(0, starts.length).flatMap((keys) => keys.filter((key) => !always.includes(key)));
}

const hasKey = (key: string) => (choice: Choice) => choice.key === key;

const fieldsRead = ({ choices }: Observation, keys: string[]): Choice[] =>
  choices.filter(({ path }) => path?.step.kind === 'member' && keys.includes(path.owner));

/** It has a stand-in where the real class is at hand. */
const standsInFor = (witness: Finding, keys: string[]): boolean =>
  choicesOf(witness).some(({ key, value, path }) =>
    path?.step.kind === 'question' && path.step.name === 'type'
      ? keys.includes(path.owner)
      : value.kind === 'object' && keys.includes(key),
  );

/** Any number may be reached by enough calls. Other private state may be one that the class never lets arise. */
function doubtOf({ difference }: Finding, isHidden: boolean, fields: Choice[]): string | undefined {
  if (isHidden) return doubtAboutPrivate(difference.path);
  const assumed = fields.find((each) => !['int', 'float'].includes(each.value.kind));
  return assumed && `it differs for an invented ${assumed.key}, but no public calls led to such a state`;
}

/** Another constant in the same call is no accident of a stand-in. The real object may keep it out of sight for now. */
function doubtOfArgument({ difference: { path, old, new: now } }: Finding): string | undefined {
  const callee = /^call \d+, (.*): arguments\[\w+\]$/.exec(path)?.[1];
  return callee && isConstant(old) && isConstant(now)
    ? `it hands ${now} to ${callee} in place of ${old}, and no public call showed what comes of that`
    : undefined;
}
