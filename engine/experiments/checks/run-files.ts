import type { RunOptions, SessionOptions, TestResult, TestSession } from '../../languages/testing';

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
}

/** Runs all the tests of some files in a new process, the earlier files first, for as long as the budget lasts. */
export function runFiles(
  tests: { withSession<T>(options: Opening, use: (session: TestSession) => Promise<T>): Promise<T> },
  opening: Opening,
  limits: Required<Pick<RunOptions, 'testSeconds' | 'budgetSeconds'>>,
): Promise<FilesRun> {
  const run = { record: 'nothing', ...limits } as const;
  const started = performance.now();
  return tests.withSession({ ...opening, expected: run }, async (session) => {
    const places = new Map(opening.files.map((file, at) => [file, at]));
    const listed = session.tests
      .filter(({ leftOut }) => !leftOut)
      .toSorted((a, b) => (places.get(a.file) ?? 0) - (places.get(b.file) ?? 0));
    const results =
      listed.length > 0
        ? await session.run(
            listed.map(({ id }) => id),
            run,
          )
        : [];
    const ran = new Set(results.map(({ testId }) => testId));
    const unloadable = session.loadResults.flatMap((result): [string, TestResult][] => {
      const file = opening.files.find((path) => path.replaceAll('\\', '/').endsWith(result.id));
      return result.failure ? [[file ?? result.id, result]] : [];
    });
    // A runner that loads its files in turn never lists the tests of those that it had no time for.
    const seen = new Set([...session.tests.map(({ file }) => file), ...unloadable.map(([file]) => file)]);
    const isLate = performance.now() - started > limits.budgetSeconds * 1000;
    return {
      results,
      files: new Map(listed.map(({ id, file }) => [id, file])),
      unloadable: new Map(unloadable),
      unloaded: [...(opening.overlay?.keys() ?? [])].filter((path) => !session.loaded.has(path)),
      refused: session.refused,
      wasCutShort: listed.some(({ id }) => !ran.has(id)) || (isLate && opening.files.some((file) => !seen.has(file))),
    };
  });
}
