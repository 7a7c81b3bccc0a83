import type { FailedResult } from '../../../experiments/checks/test-results';
import { tryPatch } from '../../../experiments/checks/try-patch';
import { historyBudget } from '../../../experiments/thresholds';
import type { Fix } from '../../../reports/explain';
import { editBetween, unifiedDiff } from '../../../workspace/line-edits';
import { Revision } from '../../../workspace/revision';
import type { Experiments } from '../confirmation/experiments';
import { ownName, type Unit } from '../evidence/function-index';
import { suspectFor } from '../evidence/other-suspects';
import type { CaseState } from '../report/case-state';
import { type Change, undone } from './changes';
import { type Culprits, findCulprits } from './find-culprits';
import { findParting } from './parting';
import type { Regression } from './regression';
import { suspectUntriedChanges } from './untried-changes';

/** Traces each failure to the changes that brought it, and makes suspects of what those lie in. */
export async function searchHistory(state: CaseState, experiments: Experiments, onFound: () => void): Promise<void> {
  const { project, evidence, suspects, base } = state;
  if (!project.workspace.repository && project.workspace.unsaved.size === 0) return;
  const traced = new Set<string>();
  for (let round = 0; round < historyBudget.regressions; round++) {
    const target = evidence.failing.find(({ id }) => !traced.has(id));
    if (!target) return;
    if (!(await experiments.canJudge(target))) {
      if (round === 0 && !evidence.flaky) await suspectUntriedChanges(state);
      return;
    }
    const culprits = await findCulprits({ project, evidence, suspects, rig: experiments.rig, base }, target);
    const regression = culprits && (await establish(state, experiments, target, culprits));
    if (!regression) return;
    for (const id of regression.testsFixed) traced.add(id);
    onFound();
  }
}

async function establish(state: CaseState, experiments: Experiments, target: FailedResult, culprits: Culprits) {
  const { project, evidence, suspects } = state;
  const { rig } = experiments;
  const { changes, decisive } = culprits;
  const edited = suspectsAmong(state, decisive.length > 0 ? decisive : changes);
  const [main] = edited;
  if (!main) return undefined;
  const overlay = undone(project, changes);
  const passing = evidence.all.filter(({ status }) => status === 'passed');
  const touched = changes
    .flatMap(({ units }) => units)
    .map((unit) => suspects.find((suspect) => suspect.unit === unit));
  // What is read while the code loads may matter to any test.
  const passed = touched.every((suspect) => suspect && !suspect.unit.topLevel)
    ? passing.filter((each) => touched.some((suspect) => suspect?.passed.includes(each)))
    : passing;
  const failed = evidence.all.filter(({ status }) => status === 'failed');
  const trying = tryPatch(rig, { overlay, target, failed, passed, isProposed: true, mayBeData: true });
  // Two runs at once could meet at a shared database.
  if (project.workspace.settings.experiments.allowNetwork) await trying;
  const [outcome, parting] = await Promise.all([
    trying,
    findParting({ project, evidence, rig, target, changes }, suspects),
  ]);
  if (outcome.status !== 'fixes' && outcome.status !== 'breaks' && outcome.status !== 'unchecked') return undefined;

  const testsFixed = outcome.testsFixed ?? [target.id];
  const brought = await broughtIn(state, culprits, target);
  const isClear = decisive.length > 0 && decisive.every((change) => suspectsAmong(state, [change]).length <= 1);
  const regression: Regression = {
    ...culprits,
    testsFixed,
    broke: outcome.status === 'breaks' ? outcome.broke : undefined,
    suspects: [...new Set([...edited, ...brought])],
    singledOut: isClear && brought.length === 0 ? edited : [],
    parting,
  };
  const mended = failed.filter(({ id }) => testsFixed.includes(id));
  for (const unit of regression.suspects) {
    if (!suspects.some((suspect) => suspect.unit === unit)) suspects.push(suspectFor(state, unit, mended));
    const tally = experiments.tallyOf(unit);
    tally.regression ??= regression;
    tally.tried++;
    if (outcome.status !== 'fixes' || !edited.includes(unit)) continue;
    const { neighboursPassed, neighboursUnchecked } = outcome;
    const undo = undoOf(state, regression, unit);
    if (undo) tally.fix ??= { ...undo, testsFixed, neighboursPassed, neighboursUnchecked };
  }
  return regression;
}

/** A change that spans several definitions matters in those that the test ran. Imports only follow other changes. */
function suspectsAmong({ suspects }: CaseState, changes: Change[]): Unit[] {
  const units = [...new Set(changes.flatMap((change) => change.units))];
  const hasRun = (unit: Unit) => suspects.some((suspect) => suspect.unit === unit);
  const telling = units.filter((unit) => (unit.topLevel ? !/^\s*(import|from) /.test(unit.source) : hasRun(unit)));
  return telling.length > 0 ? telling : units;
}

/** The functions that the test runs, that the passing version lacks, and that the changed lines call. */
async function broughtIn({ project, suspects }: CaseState, { changes, passedAt }: Culprits, target: FailedResult) {
  const { workspace, functions, syntax } = project;
  const { cwd, repository } = workspace;
  const wordsIn = (text: string) => new Set(text.match(/[\p{L}\d_]+/gu));
  const texts = changes.map(({ path, hunk }) =>
    hunk.length > 0 ? functions.textAt(path, hunk.startLine, hunk.endLine) : '',
  );
  const known = wordsIn(changes.flatMap(({ hunk }) => hunk.earlierLines).join('\n'));
  const own = new Set(changes.flatMap(({ units }) => units));
  const found: Unit[] = [];
  let revision: Revision | undefined;
  for (const text of texts) {
    const words = wordsIn(text);
    for (const { unit, failed } of suspects) {
      const name = ownName(unit.name);
      if (!repository || unit.topLevel || own.has(unit) || found.includes(unit)) continue;
      if (!words.has(name) || known.has(name) || !failed.includes(target)) continue;
      revision ??= await Revision.seenFrom(cwd, repository, passedAt, project.signal).catch(() => undefined);
      const earlier = await revision?.read(unit.path).catch(() => unit.source);
      if (!revision || (earlier && syntax.functions(earlier).some((each) => each.name === unit.name))) continue;
      found.push(unit);
      texts.push(unit.source);
    }
  }
  return found;
}

/** None where a deleted file would have to come back, which no edit of lines can do. */
function undoOf({ project }: CaseState, { changes, commit, isCommitted }: Regression, unit: Unit) {
  const { workspace } = project;
  if (changes.some(({ units }) => units.length === 0)) return undefined;
  const files = [...undone(project, changes)]
    .sort(([a], [b]) => Number(b === unit.path) - Number(a === unit.path))
    .map(([path, after]) => ({ file: workspace.relative(path), before: workspace.read(path) ?? '', after }));
  const [edit, ...otherEdits] = files.map(({ file, before, after }) => editBetween(file, before, after));
  if (!edit) return undefined;
  const line = Math.max(1, changes.find(({ units }) => units.includes(unit))?.hunk.startLine ?? 1);
  const change = commit ? `what ${commit.id.slice(0, 7)} changed` : `the ${isCommitted ? '' : 'uncommitted '}change`;
  const more =
    changes.length > 1 ? ` and in ${changes.length - 1} more ${changes.length > 2 ? 'places' : 'place'}` : '';
  return {
    source: 'undo',
    description: `Undo ${change} at line ${line}${more}`,
    edit,
    otherEdits: otherEdits.length > 0 ? otherEdits : undefined,
    diff: files.map(({ file, before, after }) => unifiedDiff(file, before, after)).join(''),
  } satisfies Partial<Fix>;
}
