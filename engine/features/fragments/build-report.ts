import { shrink } from '../../experiments/inputs/shrink';
import { lessDecided } from '../../experiments/inputs/simplify-plan';
import { endedWell, executedLines, replayOf, type Trial } from '../../experiments/plans';
import { tryPlans } from '../../experiments/steering/explore';
import { shrinkBudget } from '../../experiments/thresholds';
import type { Outline, Runner } from '../../languages/running';
import type { RunPlan } from '../../languages/value-plans';
import { type Location, type Problem, schemaVersion } from '../../reports/common';
import { type Effect, effectKindSchema, type FragmentRun, type RunReport } from '../../reports/run';
import type { RunRequest } from './run-request';

const mostEffects = 100;
const mostShrunk = 3;

export const notRunReport = (
  location: Location,
  { seed = 0 }: RunRequest,
  problem: Problem | undefined,
): RunReport => ({
  schemaVersion,
  kind: 'run',
  outcome: 'not-run',
  location,
  problem,
  coverage: { executable: [], executed: [] },
  runs: [],
  runsTried: 0,
  seed,
  notices: [],
});

/** `first`, or else the run that got furthest, then whichever adds the most lines, until all are accounted for. */
export function chooseRuns(outline: Outline, trials: Trial[], first?: Trial): Trial[] {
  const rated = trials.map((trial) => ({ trial, lines: selectedLines(outline, trial) }));
  const covered = new Set(first && selectedLines(outline, first));
  const chosen = first ? [first] : [];
  // Between equals, one that called a function wins, then one that ended well, then one that was given longer.
  const gainOf = ({ trial, lines }: (typeof rated)[number]) =>
    lines.filter((line) => !covered.has(line)).length +
    (typeof trial.observation.called === 'number' ? 0.5 : 0) +
    (endedWell(trial.observation) ? 0.25 : 0) +
    (trial.plan.steps > (trials[0]?.plan.steps ?? 0) ? 0.125 : 0);
  while (rated.length > 0) {
    const best = rated.reduce((leader, each) => (gainOf(each) > gainOf(leader) ? each : leader));
    if (chosen.length > 0 && gainOf(best) < 1) break;
    chosen.push(best.trial);
    for (const line of best.lines) covered.add(line);
  }
  return chosen;
}

/** The search collects no details, so the chosen plans are run once more. What is reported is that run. */
export async function describeRuns(
  runner: Runner,
  outline: Outline,
  trials: Trial[],
  file: string,
  first: Trial | undefined,
): Promise<{ runs: FragmentRun[]; notices: string[] }> {
  const chosen = chooseRuns(outline, trials, first);
  for (const [index, trial] of chosen.slice(0, mostShrunk).entries()) {
    if (!trial.plan.detailed && !trial.observation.outOfTime) chosen[index] = await withLikeliestValues(runner, trial);
  }
  const lacking = chosen.filter(({ plan }) => !plan.detailed);
  const again = await tryPlans(
    runner,
    lacking.map(({ plan }) => ({ ...plan, detailed: true })),
  );
  const detailed = chosen.map((trial) => again[lacking.indexOf(trial)] ?? trial);
  const notices = new Set(detailed.flatMap(({ observation }) => observation.details?.notices ?? []));
  return { runs: detailed.map((trial) => describeRun(outline, trial, file)), notices: [...notices] };
}

/** Puts the likeliest value back wherever the run does not need an odd one, so that what remains is what matters. */
async function withLikeliestValues(runner: Runner, trial: Trial): Promise<Trial> {
  const { completed, outcome } = trial.observation;
  const start: RunPlan = trial.plan.prefer === 'weighted' ? { ...replayOf(trial), prefer: 'likeliest' } : trial.plan;
  const getsAsFar = ({ observation: other }: Trial) =>
    other.outcome === outcome && completed.every((each) => other.completed.includes(each)) && other.failed.length === 0;
  const plan = await shrink(start, {
    simplify: lessDecided,
    attempt: async (plans) => (await tryPlans(runner, plans)).map((each) => (getsAsFar(each) ? each.plan : undefined)),
    mostRuns: shrinkBudget.selection,
  });
  return { ...trial, plan };
}

function describeRun(outline: Outline, trial: Trial, file: string): FragmentRun {
  const { outcome, detail, exception, details, called } = trial.observation;
  const line = trial.observation.line || undefined;
  const effects = (details?.events ?? []).flatMap((event): Effect[] => {
    const kind = effectKindSchema.safeParse(event.kind).data;
    return kind ? [{ kind, text: event.text, line: event.line || undefined }] : [];
  });
  const refused = (trial.observation.refused ?? []).map(
    (action): Effect => ({ kind: 'other', text: `refused to ${action}` }),
  );
  const made = (identity: string) => details?.constructed?.[identity]?.join('; ');
  const firstSelected = outline.statements.findIndex(({ selected }) => selected);
  return {
    source: details?.injected.some(({ identity }) => made(identity)) ? 'constructed' : 'invented',
    outcome,
    detail: detail ?? undefined,
    line,
    exception: exception && { ...exception, line },
    called: outline.functions[called ?? -1]?.name,
    executed: selectedLines(outline, trial),
    injected: (details?.injected ?? []).map(({ key, identity, span, value, origin }) => ({
      key,
      location: { file, ...span },
      value: made(identity) || value,
      origin: made(identity) ? 'constructed' : origin,
    })),
    computed: (details?.computed ?? []).flatMap(({ statement, name, value }) => {
      const { selected, line = 0 } = outline.statements[statement] ?? {};
      // Those before the first lie above the selection, and gave it its values.
      return selected || statement < firstSelected ? [{ line, name, value }] : [];
    }),
    effects: [...effects.slice(0, mostEffects), ...refused],
    output: details?.output ?? '',
  };
}

function selectedLines(outline: Outline, { observation }: Trial): number[] {
  const completed = observation.completed.filter((index) => outline.statements[index]?.selected);
  return [...executedLines(outline, { ...observation, completed })].sort((a, b) => a - b);
}
