import { Random } from '../../../experiments/inputs/random';
import type { CloneExplanation, Counterfactual } from '../../../reports/clones';
import { ProblemError } from '../../../workspace/problem-error';
import type { Detector, FunctionPair, Judgement } from '../detectors/detector';
import { readerFor } from '../readers';
import { confoundingOf } from './confounding';
import { Experiments } from './experiments';
import { inScope, type SidedSpan } from './mutate-pair';
import { overlaps, type Segment } from './segment';
import { shuffled } from './shapley';
import { weighSegments } from './weigh-segments';

/** A counterfactual whose struck code has no place in a file yet. */
export type Trial = Omit<Counterfactual, 'struck'> & { struck: SidedSpan[] };

interface PairExplanation extends Judgement, Pick<CloneExplanation, 'confounding'> {
  counterfactuals: Trial[];
  /** By segment. */
  effects?: number[];
  smallestFlip?: Trial;
  toggled?: Trial;
}

interface Settings {
  detector: Detector;
  seed?: number;
  labelledClone?: boolean;
  toggled?: number[];
  signal?: AbortSignal;
}

interface Plan extends Pick<Trial, 'removed' | 'scope'> {
  spans: SidedSpan[];
}

const mostShown = { statement: 12, part: 6 };
/** Long functions get fewer sampled orders, so that an explanation reads about this many characters in all. */
const charactersRead = 600_000;

export async function explainPair(
  pair: FunctionPair,
  segments: Segment[],
  settings: Settings,
): Promise<PairExplanation> {
  const { detector, signal } = settings;
  const experiments = new Experiments(pair, detector, signal);
  const [intact] = await experiments.run([[]]);
  if (!intact) {
    throw new ProblemError(
      'no-judgement',
      `${detector.name} gave no answer for this pair.`,
      'Try again, or try another detector.',
    );
  }
  const { clone, score } = intact;
  const idsOf = (spans: SidedSpan[]) =>
    segments.flatMap((segment, id) =>
      spans.some((span) => span.side === segment.side && overlaps(span, segment)) ? id : [],
    );
  const spansOf = (ids: number[]) => ids.flatMap((id) => segments[id] ?? []);
  const scopeOf = (spans: SidedSpan[]) =>
    spansOf(idsOf(spans)).every(({ value }) => Math.abs(value) === 2) ? 'core' : 'all';
  const planOf = (removed: Plan['removed'], spans: SidedSpan[]): Plan => ({ removed, scope: scopeOf(spans), spans });
  const tryOut = async (plans: Plan[]): Promise<Trial[]> => {
    const outcomes = await experiments.run(plans.map(({ spans }) => spans));
    return plans.flatMap(({ spans, ...plan }, index) => {
      const outcome = outcomes[index];
      if (!outcome) return [];
      const { a, b, ...rest } = outcome;
      return { ...plan, segments: idsOf(spans), a: a.source, b: b.source, ...rest, flipped: outcome.clone !== clone };
    });
  };
  if (settings.toggled) {
    const [toggled] = await tryOut([planOf('segments', spansOf(settings.toggled))]);
    return { clone, score, counterfactuals: [], toggled };
  }

  const standard = await tryOut(
    (['similarities', 'differences'] as const).flatMap((removed) =>
      (['core', 'all'] as const).map((scope) => ({ removed, scope, spans: inScope(segments, removed, scope) })),
    ),
  );
  const deciding = standard.filter(({ removed }) => removed === (clone ? 'similarities' : 'differences'));
  const [nonCore] = await tryOut([
    planOf(
      'segments',
      segments.filter(({ value }) => value === (clone ? 1 : -1)),
    ),
  ]);
  const flippedIn = (scope: Trial['scope']) => deciding.find((trial) => trial.scope === scope)?.flipped;
  const flipped = { core: flippedIn('core'), all: flippedIn('all'), nonCore: nonCore?.flipped };

  const random = new Random(settings.seed ?? 0);
  const affordable = Math.floor(charactersRead / (pair.a.source.length + pair.b.source.length));
  const { effects, flip } = await weighSegments({ pair, segments, experiments, clone, affordable, random });
  const flipPlans = flip ? [planOf('segments', spansOf(flip))] : [];
  const [smallest = deciding.find((trial) => trial.flipped)] = await tryOut(flipPlans);

  const { statements, parts } = await piecesOf(pair);
  const mostTelling = async (removed: 'statement' | 'part', pieces: SidedSpan[][], most: number) => {
    const sample = pieces.length > most ? shuffled(pieces, random).slice(0, most) : pieces;
    return (await tryOut(sample.map((spans) => planOf(removed, spans))))
      .filter(({ struck }) => struck.length > 0)
      .sort((first, second) => Math.abs(second.score - score) - Math.abs(first.score - score))
      .slice(0, mostShown[removed]);
  };
  const counterfactuals = [
    ...standard,
    ...(await mostTelling('statement', statements, Math.min(affordable, Math.ceil(experiments.left * 0.6)))),
    ...(await mostTelling('part', parts, Math.min(affordable, experiments.left))),
  ];
  return {
    clone,
    score,
    counterfactuals,
    effects,
    smallestFlip: smallest,
    confounding: confoundingOf(clone, flipped, settings.labelledClone),
  };
}

/** Each statement's own tokens, and each part of a statement. */
async function piecesOf(pair: FunctionPair): Promise<Record<'statements' | 'parts', SidedSpan[][]>> {
  const pieces: Record<'statements' | 'parts', SidedSpan[][]> = { statements: [], parts: [] };
  for (const side of ['a', 'b'] as const) {
    const structure = (await readerFor(pair[side].path)).analyse(pair[side].source);
    for (const { tokens, parts } of structure?.statements ?? []) {
      const own = tokens.flatMap((index) => structure?.tokens[index] ?? []);
      pieces.statements.push(own.map(({ start, end }) => ({ side, start, end })));
      pieces.parts.push(...parts.map((part) => [{ side, ...part }]));
    }
  }
  return pieces;
}
