import { Random } from '../../../engine/experiments/inputs/random';
import { describePair } from '../../../engine/features/clones/comparing/pair-features';
import { workProfileOf } from '../../../engine/features/clones/comparing/profile';
import { beliefOf } from '../../../engine/features/clones/detectors/built-in';
import type { CodeFunction } from '../../../engine/features/clones/detectors/detector';
import { studyPair } from '../../../engine/features/clones/explaining/auto-segments';
import { matchStatements } from '../../../engine/features/clones/explaining/match-statements';
import { readerFor } from '../../../engine/features/clones/readers';
import type { FunctionStructure, Statement } from '../../../engine/languages/structure';
import type { LinearScorer } from '../../../engine/learned/linear-scorer';
import type { ReadPair } from './left-out';
import { type MinedPair, type Origin, origins } from './mine-pairs';

/** How much each kind of example counts. */
const emphasis: Record<Origin | 'counterfactual' | 'editedCopy' | 'sameJob' | 'otherJob', number> = {
  namesakes: 1,
  releases: 0.25,
  homonyms: 0.5,
  neighbours: 0.25,
  strangers: 0.15,
  /** Two releases without the statements that they share are no clones. */
  counterfactual: 0.15,
  /** A function is a clone of itself under other names, less a statement or two. */
  editedCopy: 0.1,
  /** Written solutions are few, but their labels are sure. */
  sameJob: 9,
  otherJob: 3,
};
const sameStatement = 0.55;

export interface Example {
  row: number[];
  label: boolean;
  weight: number;
}

const analyse = async ({ path, source }: CodeFunction) => (await readerFor(path)).analyse(source);

export async function pairExamples({ id, origin, a, b }: MinedPair): Promise<Example[]> {
  const [first, second] = [await analyse(a), await analyse(b)];
  if (!first || !second) return [];
  const examples = exampleOf(origin, origins[origin], first, second);
  if (origin !== 'releases') return examples;
  const matched = matchStatements(first, second);
  const shared = (side: 'a' | 'b') =>
    matched[side].filter(({ likeness }) => likeness >= sameStatement).map(({ statement }) => statement);
  const bare = [await without(a, first, shared('a')), await without(b, second, shared('b'))];
  const random = new Random(Number.parseInt(id.slice(0, 7), 16));
  const dropped = first.statements.filter(() => random.next() < 0.15);
  const edited = await without(a, first, dropped);
  const isWorking = edited?.statements.some(({ core }) => core);
  return [
    ...examples,
    ...exampleOf('counterfactual', false, bare[0], bare[1]),
    ...(edited && isWorking ? exampleOf('editedCopy', true, first, renamed(edited)) : []),
  ];
}

export async function solutionExamples({ a, b, clone }: ReadPair): Promise<Example[]> {
  return exampleOf(clone ? 'sameJob' : 'otherJob', clone, await analyse(a), await analyse(b));
}

function exampleOf(
  kind: keyof typeof emphasis,
  label: boolean,
  a?: FunctionStructure,
  b?: FunctionStructure,
): Example[] {
  const [first, second] = [a && workProfileOf(a), b && workProfileOf(b)];
  if (!first?.sequence.length || !second?.sequence.length) return [];
  return [{ row: describePair(first, second), label, weight: emphasis[kind] }];
}

async function without({ path, source }: CodeFunction, { tokens }: FunctionStructure, statements: Statement[]) {
  const marked = statements.flatMap((each) => each.tokens.flatMap((index) => tokens[index] ?? []));
  return analyse({ path, source: (await readerFor(path)).remove(source, marked).source });
}

const renamed = (structure: FunctionStructure): FunctionStructure => ({
  ...structure,
  tokens: structure.tokens.map((token) =>
    token.kind === 'local' ? { ...token, text: [...token.text].reverse().join('') } : token,
  ),
});

/**
 * In a clone, a function's own statements are similarities, and those grafted in from `donor` are differences. In any
 * other pair, all but the statements that have a twin are differences.
 */
export async function statementExamples(
  pair: MinedPair,
  donor: CodeFunction,
  scorer: LinearScorer,
): Promise<Example[]> {
  const [a, b, graft] = [await analyse(pair.a), await analyse(pair.b), await analyse(donor)];
  if (!a || !b || !graft) return [];
  const isClone = origins[pair.origin];
  // A name is weak evidence, so only the pairs on which the detector agrees with it are used.
  if (beliefOf(workProfileOf(a), workProfileOf(b), scorer) >= 0.5 !== isClone) return [];
  const { sides } = studyPair(isClone ? grafted(a, graft) : a, b, scorer);
  return Object.values(sides).flatMap(({ statements, rows }) =>
    statements.map(({ tokens, likeness }, index) => ({
      row: rows[index] ?? [],
      label: isClone ? statements === sides.b.statements || index < a.statements.length : likeness >= 0.8,
      weight: Math.min(tokens.length, 20) / 20,
    })),
  );
}

/** The host gains as many statements as it has, at most. */
function grafted(host: FunctionStructure, donor: FunctionStructure): FunctionStructure {
  const count = host.statements.length;
  const taken = donor.statements.slice(0, count);
  const end = Math.max(donor.bodyStart, ...taken.flatMap(({ tokens }) => tokens)) + 1;
  return {
    ...host,
    tokens: [...host.tokens, ...donor.tokens.slice(donor.bodyStart, end)],
    statements: [
      ...host.statements,
      ...taken.map((statement) => ({
        ...statement,
        tokens: statement.tokens.map((index) => index - donor.bodyStart + host.tokens.length),
        parent: statement.parent === undefined ? undefined : statement.parent + count,
        needs: statement.needs.filter((index) => index < taken.length).map((index) => index + count),
      })),
    ],
  };
}
