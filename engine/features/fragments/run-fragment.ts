import { RunnerPool } from '../../experiments/runner-pool';
import type { Outline, Runner } from '../../languages/running';
import { sandboxCure } from '../../process/containment';
import { type FragmentRun, type RunReport, runReportSchema } from '../../reports/run';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import { notRunReport } from './build-report';
import { type Fragment, readFragment } from './fragment';
import { addingLines, recordedRuns } from './recorded-runs';
import type { RunOptions, RunRequest } from './run-request';
import { type Found, searchRuns } from './search-runs';

/** Runs a fragment with its missing values supplied. Whatever the user can mend comes back as a `not-run` report. */
export function runFragment(request: RunRequest, options: RunOptions = {}): Promise<RunReport> {
  const subject = { request, paths: [request.file], schema: runReportSchema };
  return withoutSecrets(subject, options, (guarded) => readAndRun(request, guarded));
}

async function readAndRun(request: RunRequest, options: RunOptions): Promise<RunReport> {
  const pool = options.pool ?? new RunnerPool();
  let location = { file: request.file, ...(request.selection ?? { startLine: 1, endLine: 1 }) };
  try {
    const fragment = readFragment(request);
    location = fragment.location;
    options.onProgress?.('Running the code');
    return await pool.use(fragment.running, fragment.workspace, options.signal, (runner) =>
      examine(runner, fragment, request, options),
    );
  } catch (error) {
    if (error instanceof ProblemError) return notRunReport(location, request, error.problem);
    throw error;
  } finally {
    if (!options.pool) await pool.close();
  }
}

/** The best values come first: those of tests, then those that the code itself makes, then invented ones. */
async function examine(
  runner: Runner,
  fragment: Fragment,
  request: RunRequest,
  options: RunOptions,
): Promise<RunReport> {
  const { source, location, workspace, running } = fragment;
  const { pins = {}, seed = 0 } = request;
  const refuse = (code: string, cause: string, cure: string) => notRunReport(location, request, { code, cause, cure });
  const load = (withEarlier: boolean) => runner.load(workspace, [{ ...source, pins, withEarlier }]);
  const first = await load(true);
  const loaded = first.event === 'rejected' ? await load(false) : first;
  if (loaded.event === 'rejected') {
    const line = loaded.line ?? location.startLine;
    const report = refuse(
      'syntax-error',
      `Line ${line} has a syntax error: ${loaded.message}.`,
      'Correct it and run again.',
    );
    return { ...report, problemLocation: { file: location.file, startLine: line, endLine: line } };
  }
  const [outline] = loaded.programs;
  const executable = selectedLines(outline);
  if (!outline || executable.length === 0)
    return refuse('nothing-to-run', 'There is no statement to run here.', 'Select some code.');
  if (!runner.sandbox && (await options.allowWithoutSandbox?.()) === false) {
    return refuse(
      'no-sandbox',
      'There is no OS sandbox here, and running without one was declined.',
      `${sandboxCure} Or allow it.`,
    );
  }

  const isPinned = Object.keys(pins).length > 0;
  const { runs, notices } =
    isPinned || options.method?.records === false
      ? { runs: [], notices: [] }
      : await recordedRuns(fragment, executable, seed, options);
  const recordedCount = runs.length;
  const covered = () => sorted(runs.flatMap(({ executed }) => executed));
  const isOpen = () => covered().length < executable.length;
  const search = { runner, fragment, request, options };
  const searches: Found[] = [];
  const take = (found: Found) => {
    searches.push(found);
    runs.push(...(runs.length === 0 && !found.wasBound ? found.runs : addingLines(found.runs, covered())));
  };
  if (isOpen())
    take(await searchRuns({ ...search, covered: covered(), constructs: running.constructs ?? false }, loaded, outline));
  const plain = isOpen() && searches[0]?.wasBound ? await load(false) : undefined;
  if (plain?.event === 'loaded' && plain.programs[0])
    take(await searchRuns({ ...search, covered: covered(), constructs: false }, plain, plain.programs[0]));
  return {
    ...notRunReport(location, request, undefined),
    outcome: 'ran',
    coverage: { executable, executed: covered() },
    runs,
    runsTried: searches.reduce((sum, { tried }) => sum + tried, recordedCount),
    runtime: runner.runtime,
    sandbox: runner.sandbox,
    model: searches.some(({ askedModel }) => askedModel) ? options.model?.name : undefined,
    notices: [...new Set([...notices, ...searches.flatMap((each) => each.notices), ...unusedPins(pins, runs)])],
  };
}

const sorted = (lines: number[]) => [...new Set(lines)].sort((a, b) => a - b);

const selectedLines = (outline: Outline | undefined) =>
  sorted(outline?.statements.flatMap(({ selected, line }) => (selected ? line : [])) ?? []);

const unusedPins = (pins: Record<string, string>, runs: FragmentRun[]) =>
  Object.keys(pins)
    .filter((pin) => !runs.some(({ injected }) => injected.some(({ key }) => key === pin)))
    .map((key) => `The value pinned for ${key} was not used: no run lacked that value.`);
