import type { FailedResult } from '../../../experiments/checks/test-results';
import { clipStart } from '../../../reports/clip';
import { type Problem, schemaVersion } from '../../../reports/common';
import type { ExplainReport, Failure, Suspect } from '../../../reports/explain';
import { canonicalPath, portablePath } from '../../../workspace/paths';
import { destinationOf } from '../chain/destination';
import { tellChain, tellWarnings } from '../chain/tell-chain';
import type { Unit } from '../evidence/function-index';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { TestProject } from '../evidence/test-project';
import type { ExplainRequest } from '../explain-request';
import type { Regression } from '../history/regression';
import { confidenceOf } from '../ranking/confidence';
import type { CaseState } from './case-state';
import { finalOrder, type Placed } from './final-order';
import { listEvidence, tellingCalls } from './list-evidence';
import { explanationOf, headlineFailure, hypothesesOf, maxSuspects, problemOf } from './tell-story';

const maxOchiaiScores = 300;
const maxOutputLength = 2000;
const rounded = (share: number) => Math.round(share * 10_000) / 10_000;

export const orderOf = ({ suspects, findings, experiments }: CaseState): Placed[] =>
  finalOrder(suspects, findings?.culpritsByRun ?? [], ({ unit }) => experiments?.tallies.get(unit));

export function buildReport(state: CaseState): ExplainReport {
  const { request, project, evidence, suspects, experiments, findings } = state;
  const order = orderOf(state);
  const failed = headlineFailure(evidence, order);
  const hypotheses = hypothesesOf(state, order);
  const asked =
    failed && failed !== evidence.failing[0]
      ? [failed, ...evidence.asked.filter((other) => other !== failed)]
      : evidence.asked;
  const total = (status: string) => evidence.all.filter((result) => result.status === status).length;
  const modelTookPart = findings?.investigation.status === 'done' || order.some(({ fix }) => fix?.source === 'model');
  // The ranking assumes that one of the functions is at fault, which is then in doubt.
  const discount = state.testLooksWrong || evidence.flaky ? 0.5 : 1;
  const regression = order[0]?.regression;
  const ochiai = suspects
    .map(({ unit, candidate }) => ({ location: unit.location, score: rounded(candidate.ochiai ?? 0) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, maxOchiaiScores);
  return {
    ...reportFrame(request, evidence),
    stage: state.stage,
    outcome: evidence.flaky ? 'flaky' : failed ? 'failed' : 'passed',
    problem: problemOf(state),
    tests: asked.map(({ id, testId, status }) => {
      const { definition } = evidence.tests.get(testId) ?? {};
      return { id, status, location: definition && project.workspace.locate(definition.file, definition.line) };
    }),
    picked: evidence.picked,
    failure: failed && describeFailure(project, failed),
    chain: failed && tellChain(project, evidence, failed, order[0] && destinationOf(order[0])),
    warnings: failed && tellWarnings(project, evidence, failed),
    output: clipStart((failed && evidence.outputs.get(failed)) ?? '', maxOutputLength) || undefined,
    confidence: rounded(confidenceOf(order) * discount),
    suspects: order.slice(0, maxSuspects).map((placed) => ({
      name: placed.suspect.unit.name,
      kind: kindOf(project, placed.suspect.unit),
      location: placed.suspect.unit.location,
      score: rounded(placed.probability),
      confirmed: placed.confirmed,
      evidence: listEvidence(state, placed),
      calls: tellingCalls(evidence, placed.suspect, placed.fix),
      fix: placed.fix,
    })),
    hypotheses,
    explanation: explanationOf(state, order, hypotheses),
    testLooksWrong: state.testLooksWrong,
    introducedBy: regression?.commit?.id,
    history: regression && describeHistory(project, regression),
    producedBy: ['ranker', ...(modelTookPart && state.investigation ? [state.investigation.model] : [])],
    investigation: state.investigation,
    spectrum: failed && { passed: total('passed'), failed: total('failed'), functions: suspects.length, ochiai },
    experiments: experiments && { tried: experiments.tried, sandbox: experiments.sandbox },
  };
}

export function notRunReport(request: ExplainRequest, evidence: GatheredEvidence, problem: Problem): ExplainReport {
  return {
    ...reportFrame(request, evidence),
    stage: 'done',
    outcome: 'not-run',
    problem,
    tests: [],
    confidence: 0,
    suspects: [],
    hypotheses: [],
    explanation: `${problem.cause} ${problem.cure}`,
    producedBy: [],
  };
}

function reportFrame({ cwd, file, test, line, base, seed = 0, overrides }: ExplainRequest, evidence: GatheredEvidence) {
  const option = (name: string, value: string | number | undefined) =>
    value === undefined ? [] : [`--${name}`, String(value)];
  const { environment } = evidence;
  // The editor may have chosen the interpreter, where the command line would find another.
  const interpreter =
    overrides?.python?.interpreter ?? (environment?.foundBy === 'a setting' ? environment.path : undefined);
  const rerun = [
    'explain',
    portablePath(canonicalPath(cwd), canonicalPath(file, cwd)) || '.',
    ...option('test', test),
    ...option('line', line),
    ...option('base', base),
  ];
  rerun.push(...option('python', interpreter), ...option('seed', seed || undefined));
  return { schemaVersion, kind: 'explain' as const, environment, notes: [...evidence.notes], seed, rerun };
}

function kindOf(project: TestProject, { path, topLevel }: Unit): Suspect['kind'] {
  if (!project.functions.isCode(path)) return 'data';
  return topLevel ? 'value' : project.supportsTests(path) ? 'fixture' : 'function';
}

function describeHistory(
  { workspace }: TestProject,
  { changes, commit, passedAt, parting }: Regression,
): ExplainReport['history'] {
  const hunks = changes.map(({ path, hunk }) =>
    workspace.locate(path, Math.max(1, hunk.startLine), Math.max(1, hunk.endLine)),
  );
  return { passedAt, subject: commit?.subject, hunks, parting };
}

function describeFailure({ workspace, functions }: TestProject, { failure }: FailedResult): Failure {
  const { phase, kind, type, message } = failure;
  const stack = failure.stack
    .filter(({ file }) => workspace.owns(file))
    .map(({ file, line }) => ({
      name: functions.functionAt(file, line)?.name ?? '(top level)',
      location: workspace.locate(file, line),
      code: functions.textAt(file, line).trim(),
    }));
  return { phase, kind, type, message, stack };
}
