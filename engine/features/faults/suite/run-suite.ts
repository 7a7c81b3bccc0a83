import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runFiles } from '../../../experiments/checks/run-files';
import { hasFailed } from '../../../experiments/checks/test-results';
import { cores } from '../../../process/on-all-cores';
import type { Problem } from '../../../reports/common';
import { foldersUpFrom } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { noteChanges } from '../evidence/gather-evidence';
import { GatheredEvidence } from '../evidence/gathered-evidence';
import { retrace } from '../evidence/retrace';
import { recordLoadFailure } from '../evidence/run-test-file';
import type { TestProject } from '../evidence/test-project';

const configuration =
  /^(package\.json|(vite|vitest|jest)\.config\.\w+|\.mocharc\.\w+|pyproject\.toml|\.?pytest\.(ini|toml)|setup\.cfg|tox\.ini|pom\.xml|build\.gradle(\.kts)?)$/;
/** Tests that keep apart by their worker's number would meet, since no lane has one. */
const namesItsWorker = /worker_id|_WORKER(_ID)?\b|VITEST_POOL_ID|forkNumber|gradle\.test\.worker/;
const leastFilesInLane = 2;

export interface SuiteRun {
  /** Its `asked` holds every result. */
  evidence: GatheredEvidence;
  /** The files that did not load for a reason that is no fault to look for, such as a syntax error. */
  unloadable: { id: string; file: string; problem: Problem }[];
}

/** Runs all the tests of some files once, under coverage. */
export async function runSuite(project: TestProject, files: string[]): Promise<SuiteRun> {
  const evidence = new GatheredEvidence();
  const { testSeconds, suiteSeconds: budgetSeconds } = project.budgets;
  const lanes = lanesFor(project, files);
  const sessions = {
    withSession: ((options, use) =>
      project.withSession(options, (session) => {
        evidence.learnFrom(session);
        return use(session);
      })) satisfies TestProject['withSession'] as TestProject['withSession'],
  };
  const inLane = (lane: number) => {
    const own = files.filter((_, index) => index % lanes === lane);
    return runFiles(
      sessions,
      { files: own },
      { testSeconds, budgetSeconds, record: 'coverage', filesAtFirst: own.length },
    );
  };
  const [runs] = await Promise.all([
    Promise.all(Array.from({ length: lanes }, (_, lane) => inLane(lane))),
    noteChanges(project, evidence),
  ]);
  const order = new Map(files.map((file, index) => [file, index]));
  const results = runs.flatMap((run) => run.results);
  evidence.asked = results.sort((a, b) => (order.get(evidence.fileOf(a)) ?? 0) - (order.get(evidence.fileOf(b)) ?? 0));
  await retrace(project, evidence);

  const unloadable: SuiteRun['unloadable'] = [];
  for (const [file, result] of runs.flatMap((run) => [...run.unloadable])) {
    if (!hasFailed(result)) continue;
    await recordLoadFailure(project, evidence, file, result).catch((error: unknown) => {
      if (!(error instanceof ProblemError)) throw error;
      unloadable.push({ id: result.id, file, problem: error.problem });
    });
  }
  const problem = runs.find((run) => run.problem)?.problem;
  if (problem && evidence.asked.length === 0) throw problem;
  if (runs.some(({ wasCutShort }) => wasCutShort)) {
    const why = problem?.message ?? 'A test ended the process, or `budgets.suiteSeconds` ran out.';
    evidence.notes.add(`Not every test was run. ${why}`);
  }
  evidence.gathered = true;
  return { evidence, unloadable };
}

/** More than one process only where the project itself runs its files side by side. */
function lanesFor(project: TestProject, files: string[]): number {
  const { workspace, testing } = project;
  const settings = foldersUpFrom(workspace.project, workspace.root).flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (configuration.test(name) ? (workspace.read(join(folder, name)) ?? '') : [])),
  );
  if (!testing.runsInParallel(settings.join('\n'), workspace)) return 1;
  const isSupport = (path: string) =>
    project.functions.isCode(path) && (project.supportsTests(path) || /settings/.test(basename(path)));
  const texts = workspace.listFiles(workspace.project, isSupport).map((path) => workspace.readSaved(path) ?? '');
  if ([...settings, ...texts].some((text) => namesItsWorker.test(text))) return 1;
  return Math.max(1, Math.min(cores, Math.floor(files.length / leastFilesInLane)));
}
