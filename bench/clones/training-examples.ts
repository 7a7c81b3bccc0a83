import { Random } from '../../engine/experiments/inputs/random';
import { describePair } from '../../engine/features/clones/comparing/pair-features';
import type { WorkProfile } from '../../engine/features/clones/comparing/profile';
import { readProfile } from '../../engine/features/clones/detectors/built-in';
import type { CodeFunction, FunctionPair } from '../../engine/features/clones/detectors/detector';
import { studyPair } from '../../engine/features/clones/explaining/auto-segments';
import { inScope, mutatePair } from '../../engine/features/clones/explaining/mutate-pair';
import { overlaps } from '../../engine/features/clones/explaining/segment';
import type { LabelledPair } from '../../engine/features/clones/labelled-pairs';
import { readerFor } from '../../engine/features/clones/readers';
import { mean } from '../common/statistics';

/** How much each kind of example counts. */
const emphasis = {
  /** The pair as people labelled it. */
  intact: 1,
  /** A clone without its similarities is none, and without its differences it still is one. */
  counterfactual: 0.2,
  /** A function, or a few statements of it, is a clone of itself under another name, less a statement or two. */
  editedCopy: 0.15,
  /** Functions from different pairs are no clones. */
  stranger: 0.15,
};
const strangersEach = 3;

export interface Example {
  row: number[];
  label: boolean;
  weight: number;
}

/** A labelled pair with the examples made from it alone, so that they stay on its side of any split. */
export interface PreparedPair extends LabelledPair {
  profiles: Partial<Record<'a' | 'b', WorkProfile>>;
  intact: Example[];
  contrasts: Example[];
  /** Their `belief` is 0 until the weights for pairs have been fitted. */
  statements: Example[];
}

type Kind = keyof typeof emphasis;

const exampleOf = (kind: Kind, label: boolean, a?: WorkProfile, b?: WorkProfile): Example[] =>
  a?.sequence.length && b?.sequence.length ? [{ row: describePair(a, b), label, weight: emphasis[kind] }] : [];

export async function preparePair(pair: LabelledPair): Promise<PreparedPair> {
  const profilesOf = async ({ a, b }: FunctionPair) => ({ a: await readProfile(a), b: await readProfile(b) });
  const contrasts: Example[] = [];
  for (const scope of pair.clone && pair.segments.length > 0 ? (['core', 'all'] as const) : []) {
    for (const removed of ['similarities', 'differences'] as const) {
      const { a, b } = await profilesOf(await mutatePair(pair, inScope(pair.segments, removed, scope)));
      contrasts.push(...exampleOf('counterfactual', removed === 'differences', a, b));
    }
  }
  const random = new Random(pair.a.source.length);
  for (const original of [pair.a, await thinned(pair.b, 0.6, random), await thinned(pair.a, 0.85, random)]) {
    const { a, b } = await profilesOf({ a: original, b: await thinned(original, 0.15, random) });
    if (b?.work?.length) contrasts.push(...exampleOf('editedCopy', true, a, { ...b, title: new Int32Array() }));
  }
  const profiles = await profilesOf(pair);
  const intact = pair.clone === undefined ? [] : exampleOf('intact', pair.clone, profiles.a, profiles.b);
  return { ...pair, profiles, intact, contrasts, statements: await statementExamples(pair) };
}

/** A statement is a similarity if people's labels on its tokens are, on the whole. */
async function statementExamples(pair: LabelledPair): Promise<Example[]> {
  const studied = await studyPair(pair, () => 0);
  return (['a', 'b'] as const).flatMap((side) => {
    const labels = pair.segments.filter((segment) => segment.side === side);
    return (studied?.sides[side].statements ?? []).flatMap(({ tokens }, index) => {
      const value = mean(tokens.flatMap((token) => labels.find((label) => overlaps(label, token))?.value ?? []));
      const row = studied?.sides[side].rows[index];
      return row && value ? [{ row, label: value > 0, weight: Math.min(tokens.length, 20) / 20 }] : [];
    });
  });
}

/** Every labelled pair has one name for both its functions, so only strangers show what another name means. */
export const strangersAmong = (pairs: readonly PreparedPair[]): Example[] =>
  pairs.flatMap(({ profiles }, index) =>
    [...pairs.slice(index + 1), ...pairs.slice(0, index)]
      .filter((other) => other.profiles.b?.title.join() !== profiles.a?.title.join())
      .slice(0, strangersEach)
      .flatMap((other) => exampleOf('stranger', false, profiles.a, other.profiles.b)),
  );

async function thinned({ path, source }: CodeFunction, share: number, random: Random): Promise<CodeFunction> {
  const reader = await readerFor(path);
  const { statements = [], tokens = [] } = reader.analyse(source) ?? {};
  const marked = statements
    .filter(() => random.next() < share)
    .flatMap((each) => each.tokens.flatMap((index) => tokens[index] ?? []));
  return { path, source: reader.remove(source, marked).source };
}
