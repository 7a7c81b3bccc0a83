import {
  type CloneExplanation,
  type CloneType,
  type Counterfactual,
  cloneExplanationSchema,
  type Side,
} from '../../reports/clones';
import { schemaVersion } from '../../reports/common';
import { withoutSecrets } from '../../secrets/without-secrets';
import { ProblemError } from '../../workspace/problem-error';
import type { ExplainClonesOptions, ExplainClonesRequest, PlacedFunction } from './clone-requests';
import { comparableOf, copyType } from './comparing/relate';
import { builtInDetector } from './detectors/built-in';
import type { Detector } from './detectors/detector';
import { autoSegments } from './explaining/auto-segments';
import { explainPair, type Trial } from './explaining/explain-pair';
import { overlaps } from './explaining/segment';
import { honourLabels } from './labels/peoples-labels';
import { openWorkspace } from './open-workspace';
import { locateSpan, placeFunction } from './place-function';
import { readerFor } from './readers';

/** Says whether two functions are clones, which parts make them so, and whether the decision rests on those parts. */
export function explainClones(
  request: ExplainClonesRequest,
  options: ExplainClonesOptions = {},
): Promise<CloneExplanation> {
  const subject = { request, paths: [request.a.file, request.b.file], schema: cloneExplanationSchema };
  return withoutSecrets(subject, options, (guarded) => explainOrRefuse(request, guarded));
}

async function explainOrRefuse(
  request: ExplainClonesRequest,
  options: ExplainClonesOptions,
): Promise<CloneExplanation> {
  const { detector = builtInDetector } = options;
  const blank: CloneExplanation = {
    schemaVersion,
    kind: 'clones-explain',
    outcome: 'not-run',
    detector: { name: detector.name, origin: detector.origin },
    clone: false,
    score: 0,
    segments: [],
    counterfactuals: [],
    warnings: [],
  };
  try {
    return { ...blank, outcome: 'explained', ...(await explain(request, detector, options)) };
  } catch (error) {
    if (error instanceof ProblemError) return { ...blank, problem: error.problem };
    throw error;
  }
}

async function explain(
  request: ExplainClonesRequest,
  detector: Detector,
  { signal, onProgress }: ExplainClonesOptions,
): Promise<Partial<CloneExplanation>> {
  const workspace = openWorkspace(request, request.a.file);
  const pair = { a: await placeFunction(workspace, request.a), b: await placeFunction(workspace, request.b) };
  if (pair.a.path === pair.b.path && pair.a.start === pair.b.start) {
    throw new ProblemError('same-function', `Both places are in ${pair.a.name}.`, 'Give lines of two functions.');
  }
  const { segments, ...said } = await honourLabels(workspace, pair, await autoSegments(pair));
  onProgress?.(`Removing code from ${pair.a.name} and ${pair.b.name}`);
  const { seed, toggled } = request;
  const found = await explainPair(pair, segments, { detector, seed, toggled, signal, labelledClone: said.clone });

  const compared = (side: Side) => {
    const { name, source } = pair[side];
    return { name, location: locateSpan(workspace, pair[side], { start: 0, end: source.length }), source };
  };
  const located = (trial: Trial): Counterfactual => ({
    ...trial,
    struck: trial.struck.map((span) => ({ ...span, location: locateSpan(workspace, pair[span.side], span) })),
  });
  return {
    a: compared('a'),
    b: compared('b'),
    clone: found.clone,
    score: found.score,
    type: found.clone ? await typeOf(pair.a, pair.b) : undefined,
    labelledClone: said.clone,
    segments: segments.map(({ side, start, end, value, labelledBy, counterparts = [] }, id) => ({
      id,
      side,
      location: locateSpan(workspace, pair[side], { start, end }),
      start,
      end,
      value,
      labelledBy,
      counterparts: segments.flatMap((other, index) =>
        other.side !== side && counterparts.some((span) => overlaps(span, other)) ? index : [],
      ),
      effect: found.effects?.[id],
    })),
    counterfactuals: found.counterfactuals.map(located),
    smallestFlip: found.smallestFlip && located(found.smallestFlip),
    confounding: found.confounding,
    toggled: found.toggled && located(found.toggled),
    warnings: said.warnings,
  };
}

async function typeOf(a: PlacedFunction, b: PlacedFunction): Promise<CloneType | undefined> {
  const [first, second] = [(await readerFor(a.path)).read(a.source), (await readerFor(b.path)).read(b.source)];
  return first && second && (copyType(comparableOf(first), comparableOf(second)) ?? 'semantic');
}
