import type { FailedResult } from '../../../experiments/checks/test-results';
import { clip } from '../../../reports/clip';
import type { Problem } from '../../../reports/common';
import type { Hypothesis } from '../../../reports/explain';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { CaseState } from './case-state';
import type { Placed } from './final-order';
import { focusLine, tellingCalls } from './list-evidence';
import { count, describeCall, describeRegression, describeTally, shortId } from './wording';

export const maxSuspects = 20;
const maxHypotheses = 3;
/** A rival this much less likely than the leader would only distract. */
const leastRelativeChance = 0.03;

export function hypothesesOf(state: CaseState, order: Placed[]): Hypothesis[] {
  const { project, evidence, experiments, findings, stage } = state;
  const worthShowing = ({ probability, fix, share, regression }: Placed) =>
    fix || regression || share > 0 || probability >= leastRelativeChance * (order[0]?.probability ?? 0);
  // One that blames several functions is shown under the first of them only.
  const untold = [...(findings?.explanations ?? [])];
  const explanationFor = (id: string) => {
    const index = untold.findIndex(({ candidateIds }) => candidateIds.includes(id));
    return index < 0 ? undefined : untold.splice(index, 1)[0]?.explanation;
  };
  return order.flatMap((placed, index) => {
    // An edit that makes the test pass is shown wherever its index stands.
    if (index >= maxSuspects || !(index < maxHypotheses ? worthShowing(placed) : placed.fix)) return [];
    const { unit } = placed.suspect;
    const line = focusLine(state, placed);
    const [call] = tellingCalls(evidence, placed.suspect, placed.fix);
    const untried =
      stage === 'done' || stage === 'model' ? 'No edit was tried here.' : 'No edit has been tried here yet.';
    const obstacle = experiments?.obstacle && `No edit was tried. ${experiments.obstacle}`;
    const ran = placed.suspect.signals.stack
      ? `was at line ${placed.suspect.signals.stack.line} when the test failed`
      : unit.topLevel && (placed.fix || placed.regression || placed.suspect.lines.size === 0)
        ? 'was read before the test failed'
        : 'ran before the test failed';
    return {
      suspect: index,
      what: placed.suspect.refusedCall
        ? `\`${unit.signature}\` does not take the arguments that it was called with.`
        : call
          ? describeCall(unit.name, call)
          : `\`${unit.name}\` ${ran}.`,
      where: project.workspace.locate(unit.path, line),
      code: project.functions.textAt(unit.path, line).trim(),
      confirmation: describeTally(experiments?.tallies.get(unit), evidence.failing.length > 1) ?? obstacle ?? untried,
      modelExplanation: explanationFor(unit.id),
    };
  });
}

const nothingTraced =
  'No function of the project was traced. Look at the test itself, at data that is set at import, ' +
  'or at code that runs in another process or lies outside the workspace.';

/** Of several failures, the first that the leading suspect accounts for. */
export function headlineFailure({ failing }: GatheredEvidence, [leader]: Placed[]): FailedResult | undefined {
  const accounted = (failed: FailedResult) =>
    (leader?.regression ?? leader?.fix)?.testsFixed.includes(failed.id) ?? leader?.suspect.failed.includes(failed);
  return failing.find(accounted) ?? failing[0];
}

export function explanationOf(state: CaseState, order: Placed[], [first]: Hypothesis[]): string {
  const { evidence, testLooksWrong } = state;
  const failed = headlineFailure(evidence, order);
  const others = evidence.failing.filter((other) => other !== failed);
  if (!failed) {
    const passed = evidence.asked.filter(({ status }) => status === 'passed');
    return passed.length === 1
      ? `${shortId(passed[0]?.id ?? '')} passes.`
      : `All ${passed.length} tests that ran pass.`;
  }
  const problem = problemOf(state);
  const sentences = [problem ? `${problem.cause} ${problem.cure}` : describeFailure(failed)];
  const [leader] = order;
  const mended = leader?.confirmed ? (leader.regression ?? leader.fix)?.testsFixed : undefined;
  const isOneCause = others.every(({ id }) => mended?.includes(id));
  if (others.length > 0)
    sentences.push(
      `${count(others.length, 'more test')} ${others.length === 1 ? 'fails' : 'fail'}${isOneCause ? ', for the same cause' : ''}.`,
    );
  if (testLooksWrong) sentences.push(`The test itself looks wrong. ${testLooksWrong}`);
  if (!leader || !first) return [...sentences, ...(testLooksWrong ? [] : [nothingTraced])].join(' ');
  const place = `\`${leader.suspect.unit.name}\` (${first.where.file}:${first.where.startLine})`;
  sentences.push(
    leader.confirmed
      ? `An experiment points to ${place}.`
      : `The likeliest cause in the code is ${place}, which no experiment has confirmed.`,
  );
  if (evidence.calls.get(leader.suspect.unit)?.length) sentences.push(first.what);
  if (leader.regression) sentences.push(describeRegression(leader.regression));
  if (leader.fix || leader.regression) sentences.push(first.confirmation);
  return sentences.join(' ');
}

const phases = {
  import: ' at import',
  setup: ' in a fixture, before the test starts,',
  call: '',
  teardown: ' in the teardown of a fixture',
};

function describeFailure({ id, failure }: FailedResult): string {
  const message = clip(failure.message.split('\n')[0] ?? '', 200);
  return `${shortId(id)} fails${phases[failure.phase]} with \`${failure.type}${message ? `: ${message}` : ''}\`.`;
}

/** What was unusual about a run that did happen. */
export function problemOf({ project, evidence }: CaseState): Problem | undefined {
  const [failed] = evidence.failing;
  if (evidence.flaky || !failed) return evidence.flaky;
  const { kind, message, stack } = failed.failure;
  const frame = stack.findLast(({ file }) => project.workspace.owns(file));
  const place = frame ? ` at ${project.workspace.relative(frame.file)}:${frame.line}` : '';
  if (kind === 'timeout') {
    const cure =
      'Look for an endless loop or wait there. If the test is just slow, raise `budgets.testSeconds` in inquest.json.';
    return { code: 'timeout', cause: `${shortId(failed.id)} timed out: it was ${message}${place}.`, cure };
  }
  if (kind !== 'crash') return undefined;
  const cure = 'Raise an exception in place of exiting, or look for a fault in native code.';
  return { code: 'crash', cause: `${shortId(failed.id)} crashed: ${message}${place}.`, cure };
}
