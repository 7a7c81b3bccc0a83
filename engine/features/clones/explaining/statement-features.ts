import type { StatementRole } from '../../../languages/structure';
import { countShared } from '../comparing/measures';
import { type Profile, vocabularyOf, wordsIn } from '../comparing/profile';
import type { Matched } from './match-statements';

export const statementFeatures = [
  'belief',
  'partner',
  'nearest',
  'vocabularyThere',
  'wordsThere',
  'parent',
  'neighbours',
  'feeders',
  'roleThere',
  'ownShare',
  'core',
  'inLoop',
  'exit',
  'errorHandling',
] as const;

/** A row for each statement of one function. `belief` is that the two functions are clones. */
export function describeStatements(
  own: readonly Matched[],
  other: readonly Matched[],
  [ownProfile, otherProfile]: readonly [Profile, Profile],
  belief: number,
): number[][] {
  const roles = new Set(other.map(({ statement }) => statement.role));
  const shareThere = (mine: Int32Array, theirs: Int32Array) => (countShared(mine, theirs) + 0.5) / (mine.length + 1);
  const within = (index: number | undefined, ...wanted: StatementRole[]): boolean => {
    const statement = own[index ?? -1]?.statement;
    return statement !== undefined && (wanted.includes(statement.role) || within(statement.parent, ...wanted));
  };
  return own.map((matched, index) => {
    const { statement, symbols, tokens } = matched;
    const meanOf = (indices: number[]) =>
      indices.reduce((sum, each) => sum + (own[each] ?? matched).likeness, 0) / indices.length;
    const features: Record<(typeof statementFeatures)[number], number> = {
      belief,
      partner: matched.likeness,
      nearest: matched.nearestLikeness,
      vocabularyThere: shareThere(vocabularyOf(symbols), otherProfile.vocabulary),
      wordsThere: shareThere(wordsIn(tokens), otherProfile.words),
      parent: meanOf([statement.parent ?? index]),
      neighbours: meanOf([index - 2, index - 1, index + 1, index + 2]),
      feeders: meanOf([index, ...statement.needs]),
      roleThere: Number(roles.has(statement.role)),
      ownShare: ownProfile.sequence.length / Math.max(1, ownProfile.sequence.length + otherProfile.sequence.length),
      core: Number(statement.core),
      inLoop: Number(within(index, 'loop') && roles.has('loop')),
      exit: Number(statement.role === 'exit'),
      errorHandling: Number(within(index, 'handler') && !roles.has('handler')),
    };
    return statementFeatures.map((name) => features[name]);
  });
}
