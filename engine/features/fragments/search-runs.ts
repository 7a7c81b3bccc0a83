import { offerValues } from '../../experiments/inputs/offers';
import { runPlan, type Trial } from '../../experiments/plans';
import { explore, tryPlans } from '../../experiments/steering/explore';
import { Explorer } from '../../experiments/steering/explorer';
import { wander } from '../../experiments/steering/wander';
import { patience, steeringBudget } from '../../experiments/thresholds';
import type { Loaded, Outline, Runner } from '../../languages/running';
import type { RunPlan } from '../../languages/value-plans';
import type { FragmentRun } from '../../reports/run';
import { standInNotice } from '../../reports/view-wording';
import { ProblemError } from '../../workspace/problem-error';
import { askForValues } from './ask-for-values';
import { chooseRuns, describeRuns } from './build-report';
import type { Fragment } from './fragment';
import type { RunOptions, RunRequest } from './run-request';

interface Search {
  runner: Runner;
  fragment: Fragment;
  request: RunRequest;
  options: RunOptions;
  /** The lines that better values have completed already. */
  covered: number[];
  /** Objects come from their constructors. */
  constructs: boolean;
}

export interface Found {
  runs: FragmentRun[];
  tried: number;
  notices: string[];
  /** Something was worked out or constructed that a plainer search would invent. */
  wasBound: boolean;
  askedModel: boolean;
}

const mostModulesNamed = 3;

/** Steers runs of what the runner has `loaded` to the selected lines that are still open. */
export async function searchRuns(search: Search, loaded: Loaded, outline: Outline): Promise<Found> {
  const { runner, fragment, request, options, covered, constructs } = search;
  const { method = {}, model, signal } = options;
  const offers = (method.offer ?? offerValues)(loaded, [fragment.source]);
  const unusable = await runner.offer(offers);
  const notices = [...loaded.notices, ...unusable.slice(0, mostModulesNamed).map(standInNotice)];
  if (unusable.length > mostModulesNamed)
    notices.push(`The same goes for ${unusable.length - mostModulesNamed} more modules.`);
  const given = Object.entries(request.pins ?? {});
  const pins: RunPlan['pins'] = Object.fromEntries(given.map(([key, text]) => [key, { text, origin: 'pinned' }]));
  const base = runPlan({ seed: request.seed ?? 0, pins, inject: method.inject ?? true, detailed: true, constructs });
  const targets = outline.statements.flatMap(({ selected, line }, at) =>
    selected && !covered.includes(line) ? at : [],
  );
  const explorer = new Explorer({ outline, offers, targets, base, callsFunctions: method.callsFunctions ?? true });
  if (!(await explore(runner, explorer, method.mostRuns ?? steeringBudget.runs)))
    notices.push(`The search for values was stopped after ${patience.searchSeconds} s, so another run may differ.`);
  await wander(runner, explorer, outline, (fragment.running.spareRounds ?? 0) * steeringBudget.runs);
  refuseBadPin(explorer.trials, request);
  await waitForLongLoop(runner, explorer, chooseRuns(outline, explorer.trials)[0]);
  const makesObjects = explorer.trials.some(
    ({ observation }) =>
      observation.choices.some(({ value }) => value.kind === 'instance') ||
      Object.keys(observation.details?.constructed ?? {}).length > 0,
  );
  const wasBound = outline.statements[0]?.selected === false || (constructs && makesObjects);
  const askedModel = Boolean(model) && !wasBound && explorer.unreached.length > 0;
  if (model && askedModel) {
    options.onProgress?.(`Asking ${model.name} for values`);
    notices.push(...(await askForValues({ runner, explorer, outline, fragment, model, signal })));
  }
  const asIs = await runAsIs(runner, outline, base);
  const described = await describeRuns(runner, outline, explorer.trials, fragment.location.file, asIs);
  return {
    runs: described.runs,
    tried: explorer.trials.length,
    notices: [...notices, ...described.notices],
    wasBound,
    askedModel,
  };
}

function refuseBadPin(trials: Trial[], { pins = {} }: RunRequest): void {
  const bad = trials.find(({ observation }) => observation.badPin)?.observation.badPin;
  if (!bad) return;
  const cause = `The value pinned for ${bad.key}, ${pins[bad.key]}, could not be worked out: ${bad.error}.`;
  throw new ProblemError(
    'bad-pin',
    cause,
    "Give an expression that would work in this file. Put text in quotes: 'text'.",
  );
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
