import { stemsOf } from '../../../syntax/words';
import type { Candidate } from '../case-file';
import { type Slip, slipKinds } from '../slips/slip';
import { largest } from './columns';
import type { CauseLook, LiveCase, Observation } from './live-case';
import { ochiai } from './ochiai';
import { ownWords } from './own-words';
import type { RankedCandidate } from './rank-candidates';
import { lastSegment } from './words';

interface Context extends Observation {
  ranked: RankedCandidate;
  live: LiveCase;
  /** The best Ochiai score among its lines in the slice, beside the best of any function. */
  sliceScore: number;
  /** How much of what sets the failing test apart from the passing ones a text speaks of, from 0 to 1. */
  fitOf(text: string): number;
  /** The same for the words of the test's code that few functions have. */
  checkFitOf(text: string): number;
}

/** Calls that pick, order, join or sum up rows. One wrong or missing clause there gets past most tests. */
const selecting =
  /\b(filter|filter_by|where|sort|sorted|sort_values|order_?[bB]y|group[bB]y|groupingBy|merge|drop_duplicates|distinct|agg|reduce)\(/;
/** A handler that a framework is given, as by `@app.get("/")`. */
const route = /^\s*@\w+\.\w+\(/;

const blame = (slips: Pick<Slip, 'kind' | 'share'>[] = [], kind: Slip['kind']) =>
  largest(slips.flatMap((slip) => (slip.kind === kind ? slip.share : [])));

const ofFunction: Record<string, (context: Context) => number | boolean | undefined> = {
  earlierLogit: ({ ranked }) => ranked.logit,
  inSlice: ({ inSlice }) => inSlice !== undefined,
  computes: ({ inSlice }) => inSlice?.computes,
  sliceOchiai: ({ sliceScore }) => sliceScore,
  workInSlice: ({ inSlice }) => Math.log1p(inSlice?.work ?? 0),
  delegates: ({ inSlice }) => inSlice?.delegated,
  depthInSlice: ({ inSlice }) => inSlice?.depth,
  makesVoid: ({ inSlice }) => inSlice?.makesVoid,
  warned: ({ warned }) => warned,
  threw: ({ threw }) => threw,
  isOneLiner: ({ lines }) => lines.length <= 1,
  speaksOfTest: ({ ranked: { candidate }, fitOf }) => fitOf(`${candidate.doc} ${candidate.source}`),
  namedLikeTest: ({ ranked, fitOf }) => fitOf(lastSegment(ranked.candidate.name)),
  sharesCheck: ({ ranked, checkFitOf }) => checkFitOf(ranked.candidate.source),
  selects: ({ ranked, inSlice }) => inSlice && selecting.test(ranked.candidate.source),
  isMarkup: ({ ranked }) => /<\/[\w.]*>|\/>/.test(ranked.candidate.source),
  isGlue: ({ ranked: { candidate } }) =>
    / (callback|function)$|\(/.test(candidate.name) || route.test(candidate.source),
  shareOfFailures: ({ failed, live }) => failed / live.failures,
  onlyInFixtures: ({ reach }) => reach?.onlyInFixtures,
  raisedHere: ({ ranked, live }) => !live.assertion && ranked.signals.stack?.position === 0,
  ...Object.fromEntries(slipKinds.map((kind) => [kind, ({ slips }: Context) => blame(slips, kind)])),
};

type Value = CauseLook['values'][number];
const ofValue: Record<string, (value: Value, fitOf: Context['fitOf']) => number | boolean> = {
  isValue: () => true,
  isData: ({ isData }) => isData,
  isFollowed: ({ isFollowed }) => isFollowed,
  isAtError: ({ isAtError }) => isAtError,
  readingOchiai: ({ readingScore }) => readingScore,
  valueSpeaksOfTest: ({ candidate, key }, fitOf) => fitOf(`${key} ${candidate.source}`),
};

export const causeFeatures = [...Object.keys(ofFunction), ...Object.keys(ofValue)];

export interface CauseRow {
  candidate: Candidate;
  /** A value starts from the function that reads it, or else from the first. */
  ranked: RankedCandidate;
  row: number[];
}

/** A row of `causeFeatures` for each of `ranking`, and then for each value. */
export function describeCauses(live: LiveCase, look: CauseLook, ranking: RankedCandidate[]): CauseRow[] {
  const { candidates, failingTests } = live.caseFile;
  const byId = new Map(candidates.map(({ id }, i) => [id, live.observations[i]]));
  const { title, code } = ownWords(failingTests[0], look.passingTests);
  const total = [...title.values()].reduce((sum, weight) => sum + weight, 0) || 1;
  const fitOf = (text: string) => [...stemsOf(text)].reduce((sum, word) => sum + (title.get(word) ?? 0), 0) / total;
  const vocabularies = candidates.map(({ source }) => stemsOf(source));
  const rare = new Map(
    [...code].map(([word, weight]) => [word, weight / (vocabularies.filter((each) => each.has(word)).length || 1)]),
  );
  const checkFitOf = (text: string) =>
    Math.log1p([...stemsOf(text)].reduce((sum, word) => sum + (rare.get(word) ?? 0), 0));
  const scoreOf = ({ inSlice }: Observation) =>
    largest((inSlice?.lines ?? []).map(({ failed, passed }) => ochiai(failed, passed, live.failures)));
  const best = largest(live.observations.map(scoreOf)) || 1;
  const functions = ranking.flatMap((ranked) => {
    const observation = byId.get(ranked.candidate.id);
    if (!observation) return [];
    const context = { ...observation, ranked, live, fitOf, checkFitOf, sliceScore: scoreOf(observation) / best };
    const row = Object.values(ofFunction).map((feature) => Number(feature(context) ?? 0));
    return { candidate: ranked.candidate, ranked, row };
  });
  const values = look.values.flatMap((value) => {
    const reader = functions.find(({ candidate }) => candidate.id === value.readerId) ?? functions[0];
    if (!reader) return [];
    // What is amiss in the reader says nothing against the value.
    const inherited = reader.row.map((each, i) =>
      /^(earlierLogit|inSlice|threw)$/.test(causeFeatures[i] ?? '') ? each : 0,
    );
    const own = Object.values(ofValue).map((feature) => Number(feature(value, fitOf)));
    return { candidate: value.candidate, ranked: reader.ranked, row: [...inherited, ...own] };
  });
  const blank = Object.keys(ofValue).map(() => 0);
  return [...functions.map((each) => ({ ...each, row: [...each.row, ...blank] })), ...values];
}
