import { offerValues } from '../../experiments/inputs/offers';
import { runPlan, type Trial } from '../../experiments/plans';
import { RunnerPool } from '../../experiments/runner-pool';
import { explore, tryPlans } from '../../experiments/steering/explore';
import { Explorer } from '../../experiments/steering/explorer';
import { patience, steeringBudget } from '../../experiments/thresholds';
import type { Outline, Runner } from '../../languages/running';
import type { RunPlan } from '../../languages/value-plans';
import { sandboxCure } from '../../process/containment';
import { type RunReport, runReportSchema } from '../../reports/run';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import { askForValues } from './ask-for-values';
import { chooseRuns, describeRuns, notRunReport } from './build-report';
import { type Fragment, readFragment } from './fragment';
import type { RunOptions, RunRequest } from './run-request';

const mostModulesNamed = 3;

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

async function examine(
  runner: Runner,
  fragment: Fragment,
  request: RunRequest,
  options: RunOptions,
): Promise<RunReport> {
  const { source, location } = fragment;
  const { method = {} } = options;
  const refuse = (code: string, cause: string, cure: string) => notRunReport(location, request, { code, cause, cure });
  const loaded = await runner.load(fragment.workspace, [source]);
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
  const targets = outline?.statements.flatMap(({ selected }, index) => (selected ? [index] : [])) ?? [];
  if (!outline || targets.length === 0)
    return refuse('nothing-to-run', 'There is no statement to run here.', 'Select some code.');
  if (!runner.sandbox && (await options.allowWithoutSandbox?.()) === false) {
    return refuse(
      'no-sandbox',
      'There is no OS sandbox here, and running without one was declined.',
      `${sandboxCure} Or allow it.`,
    );
  }

  const offers = (method.offer ?? offerValues)(loaded, [source]);
  const unusable = await runner.offer(offers);
  const notices = [
    ...loaded.notices,
    ...unusable.slice(0, mostModulesNamed).map((why) => `A stand-in took a module's place: ${why}.`),
  ];
  if (unusable.length > mostModulesNamed)
    notices.push(`The same goes for ${unusable.length - mostModulesNamed} more modules.`);
  const pins = await checkPins(runner, request.pins ?? {});
  const base = runPlan({ seed: request.seed ?? 0, pins, inject: method.inject ?? true, detailed: true });
  const explorer = new Explorer({ outline, offers, targets, base, callsFunctions: method.callsFunctions ?? true });
  if (!(await explore(runner, explorer, method.mostRuns ?? steeringBudget.runs))) {
    notices.push(`The search for values was stopped after ${patience.searchSeconds} s, so another run may differ.`);
  }
  await waitForLongLoop(runner, explorer, chooseRuns(outline, explorer.trials)[0]);
  const asksModel = options.model && explorer.unreached.length > 0;
  if (options.model && asksModel) {
    options.onProgress?.(`Asking ${options.model.name} for values`);
    notices.push(
      ...(await askForValues({ runner, explorer, outline, fragment, model: options.model, signal: options.signal })),
    );
  }
  const asIs = await runAsIs(runner, outline, base);
  const { runs, notices: failedDefinitions } = await describeRuns(
    runner,
    outline,
    explorer.trials,
    location.file,
    asIs,
  );
  const used = new Set(runs.flatMap(({ injected }) => injected.map(({ key }) => key)));
  const unused = Object.keys(pins).filter((key) => !used.has(key));
  const sorted = (lines: number[]) => [...new Set(lines)].sort((a, b) => a - b);
  return {
    ...notRunReport(location, request, undefined),
    outcome: 'ran',
    coverage: {
      executable: sorted(outline.statements.filter(({ selected }) => selected).map(({ line }) => line)),
      executed: sorted(runs.flatMap(({ executed }) => executed)),
    },
    runs,
    runsTried: explorer.trials.length,
    runtime: runner.runtime,
    sandbox: runner.sandbox,
    model: asksModel ? options.model?.name : undefined,
    notices: [
      ...notices,
      ...failedDefinitions,
      ...unused.map((key) => `The value pinned for ${key} was not used: no run lacked that value.`),
    ],
  };
}

async function checkPins(runner: Runner, given: Record<string, string>): Promise<RunPlan['pins']> {
  const pins = Object.entries(given);
  const [key, text] = pins[(await runner.areLiterals(pins.map(([, text]) => text))).indexOf(false)] ?? [];
  if (key !== undefined) {
    const cure = "Give a literal, such as 3, 'text' in quotes, or [1, 2].";
    throw new ProblemError('bad-pin', `The value pinned for ${key} is not a literal: ${text}.`, cure);
  }
  return Object.fromEntries(pins.map(([key, text]) => [key, { text, origin: 'pinned' }]));
}

/** Code with handlers may cope with what it lacks. If it runs to its end unaided, that run is the true one. */
async function runAsIs(runner: Runner, outline: Outline, base: RunPlan): Promise<Trial | undefined> {
  const hasHandler = outline.statements.some(({ selected, role }) => selected && role === 'handler');
  if (!hasHandler || !base.inject || Object.keys(base.pins).length > 0) return undefined;
  const [trial] = await tryPlans(runner, [{ ...base, inject: false }]);
  return trial?.observation.outcome === 'completed' && !trial.observation.metMissingName ? trial : undefined;
}

/** The search cuts loops short. If that ended its best run, the loop may be long rather than endless. */
async function waitForLongLoop(runner: Runner, explorer: Explorer, best: Trial | undefined): Promise<void> {
  if (!best?.observation.outOfSteps) return;
  const plan = { ...best.plan, steps: patience.longSelectionSteps, detailed: true };
  for (const trial of await tryPlans(runner, [plan])) explorer.learn(trial);
}
