import { existsSync } from 'node:fs';
import type { Language } from '../../languages/language';
import type { LineSpan } from '../../languages/line-span';
import type { LiveCall } from '../../languages/recording';
import { relatedTestFiles } from '../../languages/related-test-files';
import type { Containment } from '../../process/containment';
import { containmentForTests } from '../../process/sandbox';
import type { Workspace } from '../../workspace/workspace';
import { importersOf } from '../recorded/importers';
import { patience, recordedBudget } from '../thresholds';
import { runOrLayer } from './project-layer';

interface TraceRequest {
  workspace: Workspace;
  language: Language;
  path: string;
  lines: LineSpan;
  seed: number;
  signal: AbortSignal;
  onProgress?(message: string): void;
}

/** A call that a test made of the function around the lines, and that got to them. */
export interface Trace {
  test: string;
  call: LiveCall;
}

/** Runs the project's tests, contained, until a file of them gets to some lines of one function.
 * If none does, those that failed are `leftOut`. */
export async function traceLines(request: TraceRequest): Promise<{ traces: Trace[]; leftOut: string[] }> {
  const leftOut: string[] = [];
  const none = { traces: [], leftOut };
  const { workspace, language, path, lines, seed, signal } = request;
  const { testing } = language;
  const text = workspace.read(path);
  if (!testing?.recordsBoundaries || text === undefined || !existsSync(path)) return none;
  const around = (await language.loadSyntax())
    .definitions(text)
    .find(
      ({ kind, startLine, endLine }) => kind === 'function' && startLine <= lines.startLine && lines.endLine <= endLine,
    );
  if (!around) return none;
  const related = relatedTestFiles(workspace, language, [{ path, name: around.name, weight: 1 }], path);
  const importers = testing.loadsFilesInTurn && related.length > 0 ? importersOf(path, workspace, language) : undefined;
  const files = related.map((each) => each.path).filter((each) => each !== path && (importers?.has(each) ?? true));
  if (!files[0]) return none;

  request.onProgress?.('Running the tests that may reach the code');
  const { startLine, endLine } = around;
  const recording = { file: path, functions: [{ startLine, endLine }], changedLines: [], traced: lines, seed };
  const containment = await containmentForTests(false);
  const runner = await testing.createRunner(workspace, files[0], signal, { passesOverBroken: true });
  const runFile = async (file: string, held: Containment) => {
    const overlay = new Map([[path, text]]);
    const session = await runner.open({ files: [file], seed, recording, overlay, containment: held });
    try {
      const ids = session.tests.flatMap((test) => (test.leftOut ? [] : test.id)).slice(0, recordedBudget.testsTraced);
      const limits = { testSeconds: patience.testSeconds, budgetSeconds: patience.discoverySeconds };
      const ran = ids.length > 0 ? await session.run(ids, { record: 'boundaries', ...limits }) : [];
      return { results: [...session.loadResults, ...ran], refused: session.refused };
    } finally {
      await session.close();
    }
  };
  try {
    for (const file of files.slice(0, recordedBudget.filesTraced)) {
      const { results } = await runOrLayer(workspace.root, containment, (held) => runFile(file, held));
      const traces = results.flatMap(({ id, recorded }) =>
        (recorded?.calls ?? []).flatMap((call) => (call.steps?.length ? { test: id, call } : [])),
      );
      if (traces.length > 0) return { traces, leftOut: [] };
      leftOut.push(...results.flatMap(({ id, failure }) => (failure ? id : [])));
    }
    return none;
  } finally {
    await runner.close?.();
  }
}
