import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { TestDraft } from '../../languages/test-writer';
import type { TestInfo, Testing, TestResult, TestRunner, TestSession } from '../../languages/testing';
import { containmentForTests } from '../../process/sandbox';
import { makeScratch, removeScratch } from '../../process/scratch';
import type { Workspace } from '../../workspace/workspace';
import { patience } from '../thresholds';
import { runOrLayer } from './project-layer';

export type Draft = Extract<TestDraft, { outcome: 'drafted' }>;

type Runnable = Omit<Draft, 'outcome' | 'framework' | 'code'>;

export interface DraftRun {
  workspace: Workspace;
  testing: Testing;
  /** Text to run in place of other files. */
  overlay?: ReadonlyMap<string, string>;
  /** The tests to run. Default: the draft's own. */
  names?: string[];
  /** In place of `names`: the test that holds this line of the file. */
  line?: number;
  signal?: AbortSignal;
}

const { testSeconds } = patience;

/** Whether a test is the one of this name, or one of its cases. */
export const isCalled = ({ titles }: TestInfo, name: string): boolean =>
  titles.slice(-2).some((title) => title.startsWith(name) && /^($|[[(]|: case \d)/.test(title.slice(name.length)));

/** Runs a test that is not on disk, contained. If its file does not load, the results say why. */
export function runDraft(
  draft: Runnable,
  run: DraftRun,
): Promise<{ results: TestResult[]; wasFound: boolean; loaded: ReadonlySet<string> }> {
  const { names = [draft.name], line } = run;
  return withDraft(draft, run, (inSession) =>
    inSession(0, async (session) => {
      const isNamed = (test: TestInfo) => names.some((name) => isCalled(test, name));
      const ids = (line ? testsAt(line, session.tests) : session.tests.filter(isNamed)).map(({ id }) => id);
      const results = ids.length > 0 ? await session.run(ids, { record: 'nothing', testSeconds }) : session.loadResults;
      return { results, wasFound: ids.length > 0, loaded: session.loaded };
    }),
  );
}

/** Loads the draft's file in a new contained process, for as long as `use` takes. */
export type InSession = <T extends { results: TestResult[] }>(
  seed: number,
  use: (session: TestSession, isLayered: boolean) => Promise<T>,
) => Promise<T>;

export async function withDraft<T>(
  draft: Runnable,
  { workspace, testing, overlay = new Map(), signal = new AbortController().signal }: DraftRun,
  work: (inSession: InSession) => Promise<T>,
): Promise<T> {
  const scratch = makeScratch();
  let runner: TestRunner | undefined;
  try {
    // Most runners can only put a text in the place of a file that exists.
    const copied = existsSync(draft.file) ? undefined : draft.portableText;
    const file = copied ? (draft.carrier ?? join(scratch, basename(draft.file))) : draft.file;
    if (copied && !draft.carrier) writeFileSync(file, copied);
    if (copied && !draft.carrier && draft.packages)
      symlinkSync(draft.packages, join(scratch, basename(draft.packages)), 'junction');
    const own = await testing.createRunner(workspace.withUnsaved(file, copied ?? draft.text), file, signal, {
      passesOverBroken: true,
    });
    runner = own;
    let containment = await containmentForTests(false);
    return await work(async (seed, use) => {
      const { answer } = await runOrLayer(workspace.root, containment, async (held) => {
        containment = held;
        const session = await own.open({ files: [file], seed, overlay, containment });
        const answer = await use(session, held.sandbox?.layered !== undefined).finally(() => session.close());
        // The project's own set-up may write into it. A new test that does so itself is not to be offered.
        const results = [...session.loadResults, ...answer.results].filter(({ failure }) => failure?.phase !== 'call');
        return { answer, results, refused: session.refused };
      });
      return answer;
    });
  } finally {
    await runner?.close?.();
    await removeScratch(scratch);
  }
}

/** Those that are defined last before a line, or all where the runner does not say. */
function testsAt(line: number, tests: TestInfo[]): TestInfo[] {
  const start = Math.max(...tests.map(({ definition }) => definition?.line ?? 0).filter((each) => each <= line));
  return start > 0 ? tests.filter(({ definition }) => definition?.line === start) : tests;
}
