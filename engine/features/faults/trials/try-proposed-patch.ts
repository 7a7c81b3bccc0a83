import { existsSync } from 'node:fs';
import { type Findings, judgePatch } from '../../../experiments/checks/judge-patch';
import { refusalBehind, refusalProblem } from '../../../experiments/checks/refusals';
import { type FailedResult, failureLine, hasFailed } from '../../../experiments/checks/test-results';
import type { Overlay } from '../../../experiments/checks/test-rig';
import { passesIn } from '../../../experiments/checks/try-patch';
import { importersOf } from '../../../experiments/recorded/importers';
import { patchBudget } from '../../../experiments/thresholds';
import { languageOf } from '../../../languages/languages';
import { relatedTestFiles } from '../../../languages/related-test-files';
import type { TestResult } from '../../../languages/testing';
import { NativeCodeProblem } from '../../../process/containment';
import type { CheckReport } from '../../../reports/check';
import { clip } from '../../../reports/clip';
import { schemaVersion } from '../../../reports/common';
import { type PatchReport, patchReportSchema } from '../../../reports/trials';
import { withoutSecrets } from '../../../secrets/without-secrets';
import { hunksBetween } from '../../../workspace/line-edits';
import { patchedTexts } from '../../../workspace/patches';
import { ProblemError } from '../../../workspace/problem-error';
import { flakyProblem } from '../evidence/check-flakiness';
import { TestProject } from '../evidence/test-project';
import { type PatchRequest, splitTestId } from '../explain-request';
import { type StandingCase, type TrialOptions, withCase } from './standing-case';

export interface PatchOptions extends TrialOptions {
  /** Compares the texts of a patch that passes with those that it replaces, both by absolute path. */
  compare?(patched: Record<string, string>, replaced: Record<string, string>): Promise<CheckReport | undefined>;
}

const mostFailuresShown = 20;

/** Says whether a patch mends a failing test, and what it breaks. Whatever the user can mend comes back as `not-run`. */
export function tryProposedPatch(given: PatchRequest, options: PatchOptions = {}): Promise<PatchReport> {
  const request = splitTestId(given);
  const subject = { request, paths: [request.file], schema: patchReportSchema };
  return withoutSecrets(subject, options, (guarded) => judge(request, guarded));
}

async function judge(request: PatchRequest, options: PatchOptions): Promise<PatchReport> {
  const report: PatchReport = {
    schemaVersion,
    kind: 'patch',
    outcome: 'not-run',
    files: [],
    testsFixed: [],
    testsBroken: [],
    testsStillFailing: [],
    failures: [],
    neighboursPassed: 0,
    notes: [],
  };
  try {
    const { workspace, language, testing } = TestProject.locate(request);
    const overlay = patchedTexts(workspace, request.patch, request.within);
    report.files = [...overlay.keys()].map((path) => workspace.relative(path));
    const unfit = [...overlay.keys()].find((path) => !testing.canOverlay(path));
    if (unfit) {
      const action = `${existsSync(unfit) ? 'edits' : 'creates'} ${workspace.relative(unfit)}`;
      const cause = `The patch ${action}, which tests in ${language.name} can only read from the disk.`;
      throw new ProblemError('bad-patch', cause, 'Save that file first, and try the rest of the patch.');
    }
    const { unloaded = [], ...found } = await withCase(request, workspace, options, (standing) =>
      examine(standing, overlay, options),
    );
    Object.assign(report, found);
    if (report.outcome !== 'fixes') return report;
    const replaced = [...overlay.keys()].map((path) => [path, workspace.read(path) ?? '']);
    const comparison = await options.compare?.(Object.fromEntries(overlay), Object.fromEntries(replaced));
    // The tests cannot notice a syntax error in a file that they never load.
    const unseen = unloaded.map((path) => workspace.relative(path));
    const problem = comparison?.files.find(({ state, file }) => state === 'rejected' && unseen.includes(file))?.problem;
    return problem ? { ...report, outcome: 'not-run', problem } : { ...report, comparison };
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof ProblemError) return { ...report, outcome: 'not-run', problem: error.problem };
    throw error;
  }
}

/** It gives its problems back, since throwing one would end the warm processes. */
async function examine(
  standing: StandingCase,
  overlay: Overlay,
  options: TrialOptions,
): Promise<Partial<PatchReport & Pick<Findings, 'unloaded'>>> {
  const { project, evidence, rig, sandbox } = standing;
  if (evidence.failing.length === 0) {
    const cause = `All ${evidence.asked.length} tests pass already, so there is nothing to fix.`;
    return {
      problem: { code: 'no-failure', cause, cure: 'Name a failing test. `inquest check` says what an edit changes.' },
    };
  }
  options.onProgress?.('Trying the patch');
  const { settings } = project.workspace;
  const judgement = await judgePatch(rig, {
    overlay,
    asked: evidence.asked.filter(({ status }) => status !== 'skipped'),
    neighbours() {
      options.onProgress?.('Looking for tests that it breaks');
      return neighbourFiles(standing, overlay);
    },
    neighbourSeconds: patchBudget.patienceWithProposal * settings.budgets.neighbourSeconds,
    isSerial: settings.experiments.allowNetwork,
  });
  if (judgement.status === 'invalid') {
    const cause = `The patched code does not compile: ${judgement.detail}`;
    return { sandbox, problem: { code: 'syntax-error', cause, cure: 'Correct the patch, and try it again.' } };
  }
  const { fixed, broken, stillFailing, neighboursPassed } = judgement;
  const problem = obstacleTo(judgement) ?? (await doubtAboutFix(standing, fixed));
  if (problem) return { sandbox, problem };
  return {
    outcome: stillFailing.length > 0 ? 'still-fails' : broken.length > 0 ? 'breaks' : 'fixes',
    testsFixed: fixed,
    testsBroken: broken.map(({ id }) => id),
    testsStillFailing: stillFailing.map(({ id }) => id),
    failures: someOfEach([...stillFailing, ...broken]).map((each) => ({
      id: each.id,
      failure: failureLine(each, project.workspace),
    })),
    neighboursPassed,
    unloaded: judgement.unloaded,
    sandbox,
    notes: [...evidence.notes, ...notesOn(project, overlay, judgement)],
  };
}

/** The subtests of one test tend to fail alike, and must not crowd out the other tests. */
function someOfEach(failed: TestResult[]): TestResult[] {
  const shown: TestResult[] = [];
  for (const each of failed)
    if (shown.length < mostFailuresShown && shown.filter(({ testId }) => testId === each.testId).length < 2)
      shown.push(each);
  return shown;
}

/** A test that fails on what containment refused says nothing of the patch. */
function obstacleTo({ stillFailing, refused }: Findings): PatchReport['problem'] {
  const heldBack = stillFailing.length > 0 && NativeCodeProblem.among(refused);
  if (heldBack) return heldBack.problem;
  const action = stillFailing.map((each) => refusalBehind(each, refused)).find(Boolean);
  return action ? refusalProblem(action) : undefined;
}

/** A pass shows something only if the test fails every time without the patch. */
async function doubtAboutFix({ evidence, rig }: StandingCase, fixed: string[]): Promise<PatchReport['problem']> {
  const mended: FailedResult[] = evidence.failing.filter(({ id }) => fixed.includes(id));
  const [first] = mended;
  if (!first || (mended.length === 1 && (await rig.control(first)).status === 'fails')) return undefined;
  const again = await rig.runInFull(new Map(), evidence.asked, rig.testSeconds);
  const flaky = mended.find((each) => hasFailed(each) && passesIn(again, each));
  return flaky && flakyProblem(flaky.id, 1, 2);
}

/** The files of the tests that were asked about, and then those that are likeliest to run the patched code. */
export function neighbourFiles(
  { project, evidence }: Pick<StandingCase, 'project' | 'evidence'>,
  overlay: Overlay,
): string[] {
  const { workspace, language, testing, syntax } = project;
  const sources = [...overlay].filter(([path]) => languageOf(path) === language);
  const topics = sources.flatMap(([path, text]) => {
    const hunks = hunksBetween(workspace.read(path) ?? '', text);
    const edited = syntax
      .functions(text)
      .filter((each) =>
        hunks.some(({ startLine, endLine }) => startLine <= each.endLine && each.startLine <= endLine + 1),
      );
    return [syntax.moduleName(path), ...edited.map(({ name }) => name)].map((name) => ({ path, name, weight: 1 }));
  });
  const related = relatedTestFiles(workspace, language, topics, project.file).map(({ path }) => path);
  const importers = testing.loadsFilesInTurn ? sources.map(([path]) => importersOf(path, workspace, language)) : [];
  const importing = related.filter((file) => importers.some((each) => each.has(file)));
  return [...new Set([...evidence.asked.map((each) => evidence.fileOf(each)), ...importing, ...related])];
}

function notesOn(
  project: TestProject,
  overlay: Overlay,
  { fixed, hindered, unloaded, wasCutShort }: Findings,
): string[] {
  const { workspace, testing, language } = project;
  const named = (paths: string[]) => paths.map((path) => workspace.relative(path)).join(', ');
  const tests = [...overlay.keys()].filter((path) => project.holdsTests(path) || project.supportsTests(path));
  const watching = [...overlay.keys()].filter(
    (path) =>
      !tests.includes(path) &&
      testing.detectsTests(overlay.get(path) ?? '') &&
      !testing.detectsTests(workspace.read(path) ?? ''),
  );
  const unused = unloaded.filter((path) => languageOf(path) === language && existsSync(path));
  return [
    tests.length > 0 && fixed.length > 0 && `The patch edits the tests themselves: ${named(tests)}.`,
    watching.length > 0 &&
      `The patch has ${named(watching)} look at whether a test is running, which no true fix does.`,
    unused.length > 0 && `No test that ran loaded ${named(unused)}.`,
    hindered.length > 0 &&
      'These tests say nothing of the patch, as they fail without it too, perhaps because they may not write or ' +
        `connect here: ${clip(hindered.join(', '), 400)}. Run them once it is applied.`,
    wasCutShort && 'Not every other test was run. Raise `budgets.neighbourSeconds` to run more.',
  ].filter((each) => typeof each === 'string');
}
