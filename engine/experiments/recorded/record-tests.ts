import { existsSync } from 'node:fs';
import type { Language } from '../../languages/language';
import type { LineSpan } from '../../languages/line-span';
import type { LiveCall } from '../../languages/recording';
import { relatedTestFiles } from '../../languages/related-test-files';
import type { TestInfo } from '../../languages/testing';
import { containmentForTests } from '../../process/sandbox';
import type { Workspace } from '../../workspace/workspace';
import { recordedBudget } from '../thresholds';
import { importersOf } from './importers';
import { lookAtTests } from './reaching-tests';
import { TestPair } from './test-pair';

interface RecordedFile {
  workspace: Workspace;
  path: string;
  language: Language;
  seed: number;
  signal: AbortSignal;
}

type Named = LineSpan & { name: string };

/**
 * The test files that may call some functions of a file, ready to record those calls. Undefined if there are none.
 * Close its `pair`. Rejects with a `ProblemError` if there is nothing to run them with.
 */
export async function recordingTests({ workspace, path, language, seed, signal }: RecordedFile, named: Named[]) {
  const { testing } = language;
  const topics = named.map(({ name }) => ({ path, name, weight: 1 }));
  const related = relatedTestFiles(workspace, language, topics, path).map((each) => each.path);
  const importers =
    testing?.loadsFilesInTurn && related.length > 0 ? importersOf(path, workspace, language) : undefined;
  const files = related
    .filter((each) => each !== path && (importers?.has(each) ?? true))
    .slice(0, recordedBudget.testFiles);
  if (!testing?.recordsBoundaries || !files[0] || !existsSync(path)) return undefined;
  const functions = named.map(({ startLine, endLine }) => ({ startLine, endLine }));
  const overlay = new Map([[path, workspace.read(path) ?? '']]);
  const version = { overlay, recording: { file: path, functions, changedLines: [], seed } };
  const containment = await containmentForTests(false);
  const runner = await testing.createRunner(workspace, files[0], signal, { passesOverBroken: true });
  const pair = new TestPair(runner, files, [version, version], containment, workspace.root, testing.loadsFilesInTurn);
  return { pair, runner, files, functions };
}

interface PassingCall {
  test: string;
  definition: TestInfo['definition'];
  /** Its `watch` is its function's place among those named. */
  call: LiveCall;
}

/** The calls that the project's passing tests make. */
export async function passingCalls(file: RecordedFile, named: Named[]): Promise<PassingCall[]> {
  const { pair } = (await recordingTests(file, named)) ?? {};
  if (!pair) return [];
  try {
    const { listed, ran } = await lookAtTests(pair, false);
    return ran
      .filter(({ status }) => status === 'passed')
      .flatMap(({ id, testId, recorded }) => {
        const { definition } = listed.find((each) => each.id === testId) ?? {};
        return (recorded?.calls ?? []).map((call) => ({ test: id, definition, call }));
      });
  } finally {
    await pair.close();
  }
}
