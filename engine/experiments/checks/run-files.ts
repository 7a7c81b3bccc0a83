import type { RunOptions, SessionOptions, TestResult, TestSession } from '../../languages/testing';
import { ProblemError } from '../../workspace/problem-error';
import { patchBudget } from '../thresholds';

export type Opening = Omit<SessionOptions, 'seed'> & { seed?: number };

export interface FilesRun {
  results: TestResult[];
  /** By the id of each test: its file. */
  files: Map<string, string>;
  /** By path: why a file did not load. */
  unloadable: Map<string, TestResult>;
  /** The overlaid files that were never loaded. */
  unloaded: string[];
  refused: string[];
  /** Some tests had no turn, as time ran out or the process ended. */
  wasCutShort: boolean;
  /** Why a batch did not start, which ended the run. */
  problem?: ProblemError;
}

interface Sessions {
  withSession<T>(options: Opening, use: (session: TestSession) => Promise<T>): Promise<T>;
}
interface Limits extends Required<Pick<RunOptions, 'testSeconds' | 'budgetSeconds'>> {
  record?: RunOptions['record'];
  /** The size of the first batch. */
  filesAtFirst?: number;
}

/**
 * Runs all the tests of some files, the earlier files first, for as long as the budget lasts. They go in growing
 * batches, each in a new process, since merely loading a large suite can take minutes.
 */
export async function runFiles(tests: Sessions, opening: Opening, limits: Limits): Promise<FilesRun> {
  const unloaded = [...(opening.overlay?.keys() ?? [])];
  const whole: FilesRun = {
    results: [],
    files: new Map(),
    unloadable: new Map(),
    unloaded,
    refused: [],
    wasCutShort: false,
  };
  const deadline = performance.now() + limits.budgetSeconds * 1000;
  const { record = 'nothing', filesAtFirst = patchBudget.filesAtFirst } = limits;
  for (let done = 0, size = filesAtFirst; done < opening.files.length; done += size, size *= 4) {
    const left = Math.max(0, deadline - performance.now());
    if (done > 0 && left === 0) return { ...whole, wasCutShort: true };
    // The first batch holds the tests that matter most, so its load is waited for.
    const loading = new AbortController();
    const timer = done > 0 ? setTimeout(() => loading.abort(), left) : undefined;
    const files = opening.files.slice(done, done + size);
    const run = { record, testSeconds: limits.testSeconds, budgetSeconds: left / 1000 } as const;
    try {
      await tests.withSession({ ...opening, files, expected: run, signal: loading.signal }, (session) => {
        clearTimeout(timer);
        return runBatch(session, files, run, whole);
      });
    } catch (error) {
      const problem = error instanceof ProblemError ? error : undefined;
      if (!problem && error !== loading.signal.reason) throw error;
      return { ...whole, wasCutShort: true, problem };
    } finally {
      clearTimeout(timer);
    }
    // A runner that loads its files in turn never lists the tests of those that it had no time for.
    const seen = new Set([...whole.files.values(), ...whole.unloadable.keys()]);
    whole.wasCutShort ||= performance.now() > deadline && files.some((file) => !seen.has(file));
  }
  return whole;
}

async function runBatch(session: TestSession, files: string[], run: RunOptions, whole: FilesRun): Promise<void> {
  const listed = session.tests
    .filter(({ leftOut }) => !leftOut)
    .toSorted((a, b) => files.indexOf(a.file) - files.indexOf(b.file));
  const ids = listed.map(({ id }) => id);
  const results = ids.length > 0 ? await session.run(ids, run) : [];
  const ran = new Set(results.map(({ testId }) => testId));
  for (const { id, file } of listed) whole.files.set(id, file);
  for (const result of session.loadResults.filter(({ failure }) => failure))
    whole.unloadable.set(files.find((path) => path.replaceAll('\\', '/').endsWith(result.id)) ?? result.id, result);
  whole.results = whole.results.concat(results);
  whole.unloaded = whole.unloaded.filter((path) => !session.loaded.has(path));
  whole.refused.push(...session.refused);
  whole.wasCutShort ||= ids.some((id) => !ran.has(id));
}
