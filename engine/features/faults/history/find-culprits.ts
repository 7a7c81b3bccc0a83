import type { FailedResult } from '../../../experiments/checks/test-results';
import type { TestRig } from '../../../experiments/checks/test-rig';
import { historyBudget } from '../../../experiments/thresholds';
import { Git } from '../../../workspace/git';
import { isUnknownRef, resolveRef } from '../../../workspace/git-refs';
import { ProblemError } from '../../../workspace/problem-error';
import { type Commit, recentCommits } from '../../../workspace/recent-commits';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { TestProject } from '../evidence/test-project';
import { lastPassing } from './bisect';
import { type Change, canGoBack, changesSince, isNeededByNewerTest, keyOf } from './changes';
import { narrow } from './narrow';
import { type Ending, endAlike, Versions } from './versions';

/** The fewest changes without which a test passes. */
export interface Culprits {
  changes: Change[];
  /** Those that make it fail as it does even when the others are taken back. */
  decisive: Change[];
  /** The version that they are taken back to. */
  passedAt: string;
  /** The first commit at which it fails. None for uncommitted changes, or if the budget ended first. */
  commit?: Commit;
  isCommitted: boolean;
}

interface Search {
  project: TestProject;
  evidence: GatheredEvidence;
  suspects: RankedSuspect[];
  rig: TestRig;
  /** The commit that `--base` names. */
  base?: string;
}

/** The commit that `--base` names. Rejects with a `ProblemError` if there is none. */
export async function resolveBase(
  { workspace, signal }: TestProject,
  ref: string | undefined,
): Promise<string | undefined> {
  if (ref === undefined) return undefined;
  if (workspace.repository) return resolveRef(new Git(workspace.repository, signal), ref);
  throw new ProblemError('no-git', `The project is in no git repository, so it has no ${ref}.`, 'Leave out --base.');
}

/** Looks for a version in which a test passes, and narrows what has changed since. No file is written. */
export async function findCulprits(search: Search, target: FailedResult): Promise<Culprits | undefined> {
  const { project, evidence, suspects, rig, base } = search;
  const versions = new Versions(
    project,
    rig,
    target,
    new Set(suspects.flatMap(({ unit }) => (unit.topLevel ? [] : unit))),
  );
  const steps = await stepsBack(search);
  const seconds = project.budgets.historySeconds;
  const [lastCost, deadline] = [rig.spent + seconds, performance.now() + historyBudget.overrun * seconds * 1000];
  const mayGoOn = () => base !== undefined || (rig.spent < lastCost && performance.now() < deadline);

  const undos = new Map<number, Change[]>();
  const differences = new Map<number, Change[]>();
  const endingAt = async (version: number): Promise<Ending> => {
    const all = await changesSince(project, evidence, steps[version]?.before ?? 'HEAD');
    differences.set(version, all);
    undos.set(version, all);
    const exact = await versions.without(all);
    if (exact.status === 'passes' || endAlike(exact, versions.present)) return exact;
    const fewer = all.filter((change) => !isNeededByNewerTest(project, change));
    undos.set(version, fewer);
    return versions.without(fewer);
  };
  const narrowed = async (changes: Change[], later: Change[], passedAt: string, step?: Step): Promise<Culprits> => {
    const limit = versions.runs + historyBudget.runsToNarrow;
    const mayNarrow = () => versions.runs < limit;
    const groups = likeliestFirst(search, changes, later);
    const kept = (await narrow(groups, (part) => versions.passesWithout(part.flat()), mayNarrow)).flat();
    const fewest = await narrow(kept, (part) => versions.passesWithout(part), mayNarrow);
    const decisive = await decisiveAmong(fewest, versions, mayNarrow);
    return { changes: fewest, decisive, passedAt, commit: step?.commit, isCommitted: passedAt !== 'HEAD' };
  };

  if ((await endingAt(0)).status === 'passes') return narrowed(undos.get(0) ?? [], [], 'HEAD');
  // Work in progress may be what the test is about, so that it fails without all of it, and passes without a part.
  const uncommitted = likeliestFirst(search, differences.get(0) ?? [], []);
  for (const group of uncommitted.slice(0, historyBudget.uncommittedAlone))
    if (mayGoOn() && (await versions.passesWithout(group))) return narrowed(group, [], 'HEAD');

  const found = await lastPassing(steps.length, versions.present, endingAt, mayGoOn);
  if (!found) {
    if (base) evidence.notes.add(`${target.id} passes at no commit that was tried, back to ${base.slice(0, 7)}.`);
    else if (steps.length > 1 && seconds > 0 && !mayGoOn())
      evidence.notes.add('Not all recent commits were tried. Give `--base`, or raise `budgets.historySeconds`.');
    return undefined;
  }
  const { version, isNewest } = found;
  const later = differences.get(version - 1) ?? [];
  return narrowed(
    undos.get(version) ?? [],
    later,
    steps[version]?.before ?? 'HEAD',
    isNewest ? steps[version] : undefined,
  );
}

/** A commit, or with none the uncommitted changes, and the version before it. */
interface Step {
  commit?: Commit;
  before: string;
}

async function stepsBack({ project, evidence, base }: Search): Promise<Step[]> {
  const { repository } = project.workspace;
  const most = base ? historyBudget.commitsToBase : historyBudget.commits;
  const isSearched = repository && (base || project.budgets.historySeconds > 0);
  const commits = isSearched
    ? await recentCommits(repository, { base, most }, project.signal).catch((error: unknown) => {
        if (!(error instanceof ProblemError)) throw error;
        if (!isUnknownRef(error)) evidence.notes.add(`The history could not be searched. ${error.message}`);
        return [];
      })
    : [];
  const matters = (path: string) => canGoBack(project, path) && !/\.(md|rst|adoc)$/i.test(path);
  const steps = commits.filter(({ paths }) => paths.some(matters)).map((commit) => ({ commit, before: commit.parent }));
  // A base on another branch, or beyond the commits that were listed, is one more version.
  const rest = base && commits.at(-1)?.parent !== base ? [{ before: base }] : [];
  return [{ before: 'HEAD' }, ...steps, ...rest];
}

/** Groups changes by the function that holds them. Those of the commit that broke the test lead, then those that it ran. */
function likeliestFirst({ project, evidence, suspects }: Search, changes: Change[], later: Change[]): Change[][] {
  const isLater = new Set(later.map(keyOf));
  const chances = new Map(suspects.map(({ unit, probability }) => [unit, probability]));
  const words = new Set(suspects.flatMap(({ unit }) => unit.source.match(/[\p{L}\d_]+/gu) ?? []));
  const files = new Set(evidence.failing.flatMap(({ reached = [] }) => reached.map(({ file }) => file)));
  const interestOf = (change: Change) => {
    const { path, units } = change;
    const chance = Math.max(...units.map((unit) => chances.get(unit) ?? -1), -1);
    const isNamed = units.some(({ name, topLevel }) => topLevel && name.split('.').some((part) => words.has(part)));
    // A function that never ran matters far less than a statement or a file, which may have been read unseen.
    const unseen = units.some(({ topLevel }) => topLevel) ? 1 + Number(isNamed) + Number(files.has(path)) / 2 : 0;
    const own = chance >= 0 ? 3 + chance : unseen;
    return (isLater.has(keyOf(change)) ? 0 : 10) + (project.supportsTests(path) ? own / 4 : own);
  };
  const groups = new Map<unknown, Change[]>();
  for (const change of changes.toSorted((a, b) => interestOf(b) - interestOf(a))) {
    const owner = project.functions.isCode(change.path) ? (change.units[0] ?? change.path) : change.path;
    groups.set(owner, [...(groups.get(owner) ?? []), change]);
  }
  return [...groups.values()];
}

/** The others only have to go with these, as the callers of something that was renamed do. */
async function decisiveAmong(changes: Change[], versions: Versions, mayGoOn: () => boolean): Promise<Change[]> {
  if (new Set(changes.flatMap(({ units }) => units)).size <= 1) return changes;
  const { present } = versions;
  const decisive: Change[] = [];
  for (const change of changes) {
    if (!mayGoOn()) return [];
    const ending = await versions.without(changes.filter((other) => other !== change));
    if (ending.status === 'fails' && present.status === 'fails' && ending.type === present.type) decisive.push(change);
  }
  return decisive;
}
