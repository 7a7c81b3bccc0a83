import { judgePatch } from '../../../experiments/checks/judge-patch';
import { failureLine } from '../../../experiments/checks/test-results';
import type { Overlay } from '../../../experiments/checks/test-rig';
import { patchBudget } from '../../../experiments/thresholds';
import { languageOf } from '../../../languages/languages';
import type { Fix } from '../../../reports/explain';
import { editBetween, hunksBetween, unifiedDiff } from '../../../workspace/line-edits';
import type { Unit } from '../evidence/function-index';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import { suspectFor } from '../evidence/other-suspects';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { TestProject } from '../evidence/test-project';
import { asFailingTest } from '../evidence/trail';
import type { EditVerdict } from '../investigation/inquiry';
import { neighbourFiles } from '../trials/try-proposed-patch';
import type { Experiments } from './experiments';
import { specialCaseIn } from './special-case';

interface Case {
  project: TestProject;
  evidence: GatheredEvidence;
  experiments: Experiments;
  /** A working patch of code that was no suspect, such as a constant, adds that code. */
  suspects: RankedSuspect[];
}

/** Judges a model's patch of any files as `explain --try` would, and gives a fix to the suspect that it edits. */
export async function tryModelPatch(given: Case, overlay: Overlay, description: string): Promise<EditVerdict> {
  const { project, evidence, experiments, suspects } = given;
  const { workspace } = project;
  const [target] = evidence.failing;
  const refusal = refusalOf(project, [...overlay.keys()]);
  if (refusal) return { status: 'invalid', detail: refusal };
  if (!target || !(await experiments.canJudge(target)))
    return { status: 'not-tried', detail: experiments.obstacle ?? 'The test does not fail alone.' };

  const files = [...overlay].map(([path, after]) => ({ path, before: workspace.read(path) ?? '', after }));
  const places = files.flatMap(({ path, before, after }) => editedUnits(project, path, before, after));
  const test = asFailingTest(project, evidence, target);
  const calls = [...evidence.calls.values()].flat();
  for (const { unit, edit } of places) {
    const trick = specialCaseIn(project, test, unit, calls, edit);
    if (trick) return { status: 'special-case', detail: `That is no fix: ${trick}.` };
  }

  const judgement = await judgePatch(experiments.rig, {
    overlay,
    asked: evidence.asked.filter(({ status }) => status !== 'skipped'),
    neighbours: () => neighbourFiles(given, overlay),
    neighbourSeconds: patchBudget.patienceWithProposal * project.budgets.neighbourSeconds,
    isSerial: workspace.settings.experiments.allowNetwork,
  });
  if (judgement.status === 'invalid') return { status: 'invalid', detail: `It does not compile: ${judgement.detail}` };
  const { fixed, broken, stillFailing, unloaded, neighboursPassed } = judgement;
  const testsFixed = fixed.filter((id) => evidence.failing.some((each) => each.id === id));
  const [failing, broke] = [stillFailing[0], broken[0]];
  const loaded = places.map(({ unit }) => unit).filter(({ path }) => !unloaded.includes(path));
  const unit = suspects.find((suspect) => loaded.includes(suspect.unit))?.unit ?? loaded[0];
  const tally = unit && suspects.some((suspect) => suspect.unit === unit) ? experiments.tallyOf(unit) : undefined;
  if (tally) tally.tried++;
  if (testsFixed.length === 0)
    return { status: 'still-fails', detail: `The test fails: ${failing && failureLine(failing, workspace)}` };
  if (broke)
    return { status: 'breaks-others', detail: `The test passes, but ${broke.id} passed before and now fails.` };
  if (!unit) return { status: 'not-tried', detail: 'The test loaded no edited file, so its passing shows nothing.' };

  const [edit, ...otherEdits] = files
    .toSorted((a, b) => Number(b.path === unit.path) - Number(a.path === unit.path))
    .map(({ path, before, after }) => editBetween(workspace.relative(path), before, after));
  const diff = files.map(({ path, before, after }) => unifiedDiff(workspace.relative(path), before, after)).join('');
  if (edit) {
    const fix: Fix = { source: 'model', description, edit, diff, testsFixed, neighboursPassed };
    keep(given, unit, otherEdits.length > 0 ? { ...fix, otherEdits } : fix);
  }
  const rest = failing ? ` ${failing.id} still fails.` : '';
  return {
    status: 'confirmed',
    detail: `${testsFixed[0]} passes, and ${neighboursPassed} other tests still do.${rest}`,
  };
}

function refusalOf(project: TestProject, paths: string[]): string | undefined {
  const test = paths.find((path) => project.holdsTests(path) || project.supportsTests(path));
  if (test) return `${project.workspace.relative(test)} belongs to the tests. Change the code under test.`;
  const unfit = paths.find((path) => languageOf(path) !== project.language || !project.testing.canOverlay(path));
  return (
    unfit &&
    `An edit of ${project.workspace.relative(unfit)} cannot be tried, as it is no ${project.language.name} code.`
  );
}

/** Each run of changed lines, with the function or the statement in which it starts. */
function editedUnits(project: TestProject, path: string, before: string, after: string) {
  return hunksBetween(after, before).map(({ startLine, endLine, length, earlierLines }) => {
    const line = Math.max(1, startLine);
    const edit = {
      location: project.workspace.locate(path, line, Math.max(line, endLine)),
      before: length > 0 ? project.functions.textAt(path, startLine, endLine) : '',
      after: earlierLines.join('\n'),
    };
    return { unit: project.functions.unitAt(path, line), edit };
  });
}

function keep(given: Case, unit: Unit, fix: Fix): void {
  const { evidence, experiments, suspects } = given;
  const tally = experiments.tallyOf(unit);
  tally.tried ||= 1;
  if (fix.testsFixed.length > (tally.fix?.testsFixed.length ?? 0)) tally.fix = fix;
  const mended = evidence.failing.filter(({ id }) => fix.testsFixed.includes(id));
  if (!suspects.some((suspect) => suspect.unit === unit)) suspects.push(suspectFor(given, unit, mended));
}
