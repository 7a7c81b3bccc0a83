import type { TestResult } from '../../languages/testing';
import { patchBudget } from '../thresholds';
import { type FailedResult, hasFailed, idToRerun, nowPasses } from './test-results';
import type { FullRun, Overlay, TestRig } from './test-rig';
import { passesIn } from './try-patch';

/** A patch that someone wrote, and the tests that are to judge it. */
interface ProposedPatch {
  overlay: Overlay;
  /** The tests that were run together, and of which some failed. */
  asked: TestResult[];
  /** The test files in which to look for what it breaks, the likeliest first. */
  neighbours(): string[];
  neighbourSeconds: number;
  /** Two runs at once could meet at a shared database. */
  isSerial: boolean;
}

export interface Findings extends Pick<FullRun, 'unloaded' | 'refused'> {
  fixed: string[];
  /** As they ended with the patch. One that was skipped has no `failure`. */
  stillFailing: TestResult[];
  broken: TestResult[];
  neighboursPassed: number;
  /** The neighbours that fail with and without the patch, in a run where containment refused something. */
  hindered: string[];
  /** Not every neighbour had its turn. */
  wasCutShort: boolean;
}

type PatchJudgement = ({ status: 'ran' } & Findings) | { status: 'invalid'; detail: string };

const nothingElse = { fixed: [], broken: [], neighboursPassed: 0, hindered: [], unloaded: [], wasCutShort: false };

/**
 * Says which tests a patch fixes and which it breaks. Unlike an edit of the search, it is never turned down for being
 * slow, and it need not lie in code whose tests are known.
 */
export async function judgePatch(rig: TestRig, patch: ProposedPatch): Promise<PatchJudgement> {
  const { overlay, asked } = patch;
  const targets = asked.filter(hasFailed);
  const screened = await screen(rig, overlay, targets);
  if (screened) return screened;

  const run = await rig.runInFull(overlay, asked, rig.testSeconds);
  const { results, loadFailure, refused } = run;
  const syntaxError = loadFailure?.failure?.syntaxError;
  if (syntaxError && overlay.has(syntaxError.file)) return { status: 'invalid', detail: syntaxError.message };
  const fixed = targets.filter((each) => passesIn(run, each)).map(({ id }) => id);
  const stillFailing = targets.filter(({ id }) => !fixed.includes(id)).map((each) => endIn(run, each));
  const own = { status: 'ran' as const, ...nothingElse, stillFailing, unloaded: run.unloaded, refused };
  if (fixed.length === 0) return own;

  const files = patch.neighbours();
  const unedited = rig.runFiles(new Map(), files, patch.neighbourSeconds);
  if (patch.isSerial) await unedited;
  const [before, after] = await Promise.all([unedited, rig.runFiles(overlay, files, patch.neighbourSeconds)]);
  const isAsked = new Set(asked.map(({ id }) => id));
  const tooSlow = nearTheLimit(before.results, after.results, rig.testSeconds);
  const others = before.results.filter(({ id, testId }) => !isAsked.has(id) && !tooSlow.has(testId));
  const passing = (all: TestResult[]) => all.filter(({ status }) => status === 'passed');
  const byTest = new Map<string, TestResult[]>();
  for (const { testId } of after.results) byTest.set(testId, []);
  for (const each of after.results) byTest.get(each.testId)?.push(each);
  // One test may have thousands of subtests.
  const byId = new Map(after.results.map((each) => [each.id, [each]]));
  const stillPasses = (each: TestResult) => nowPasses(each, byId.get(each.id) ?? byTest.get(each.testId) ?? []);
  const brokenOthers = passing(others).flatMap((each) => {
    const own = byTest.get(each.testId);
    if (own) return stillPasses(each) ? [] : endIn({ results: own }, each);
    const failure = after.unloadable.get(before.files.get(each.testId) ?? '')?.failure;
    return failure ? { ...each, status: 'failed' as const, failure } : [];
  });
  const failingAnyway = others.filter((each) => hasFailed(each) && !stillPasses(each));
  const brokenAsked = passing(asked).flatMap((each) => (nowPasses(each, results) ? [] : endIn(run, each)));
  return {
    ...own,
    fixed: [...fixed, ...others.filter((each) => hasFailed(each) && stillPasses(each)).map(({ id }) => id)],
    broken: [...brokenAsked, ...brokenOthers],
    neighboursPassed: passing(asked).length - brokenAsked.length + passing(others).filter(stillPasses).length,
    hindered: before.refused.length > 0 ? failingAnyway.map(({ id }) => id) : [],
    unloaded: run.unloaded.filter((path) => after.unloaded.includes(path)),
    wasCutShort: before.wasCutShort || after.wasCutShort || tooSlow.size > 0,
  };
}

/** The tests that ran out of time on one side, and took long on the other too. A busy machine may be all that differs. */
function nearTheLimit(before: TestResult[], after: TestResult[], limit: number): Set<string> {
  const among = (results: TestResult[], others: TestResult[]) => {
    const slow = new Set(
      others.flatMap(({ testId, seconds }) => (seconds * patchBudget.slowdown > limit ? testId : [])),
    );
    return results.flatMap(({ testId, failure }) => (failure?.kind === 'timeout' && slow.has(testId) ? testId : []));
  };
  return new Set([...among(before, after), ...among(after, before)]);
}

/** An answer in milliseconds, if quick trials show that every test fails as before or in a new way. */
async function screen(rig: TestRig, overlay: Overlay, targets: FailedResult[]): Promise<PatchJudgement | undefined> {
  if (targets.length > patchBudget.screenedTests) return undefined;
  const [stillFailing, refused]: [TestResult[], string[]] = [[], []];
  for (const target of targets) {
    const control = await rig.control(target);
    if (control.status !== 'fails' || !control.quick) return undefined;
    const { session, seconds } = control.quick;
    const trial = await session.trial([idToRerun(target)], overlay, seconds);
    if (trial.status === 'invalid' && trial.compileError) return { status: 'invalid', detail: trial.compileError };
    const failed = trial.status === 'ran' && trial.results.find(({ id, failure }) => id === target.id && failure);
    if (!failed) return undefined;
    stillFailing.push(failed);
    refused.push(...session.refused);
  }
  return { status: 'ran', ...nothingElse, stillFailing, refused };
}

/** How a test that did not pass came to its end in a run. */
function endIn({ results, loadFailure }: Pick<FullRun, 'results' | 'loadFailure'>, test: TestResult): TestResult {
  const own = results.find(({ id }) => id === test.id);
  const isKin = ({ testId }: TestResult) => testId === test.testId || test.failure?.phase === 'import';
  const failure = (own ?? loadFailure ?? results.find((each) => isKin(each) && each.failure))?.failure;
  return own ?? { ...test, status: failure ? 'failed' : 'skipped', failure };
}
