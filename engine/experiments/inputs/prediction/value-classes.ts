/**
 * The kinds of value that LExecutor tells apart (Souza and Pradel, FSE 2023). Distributions follow this order.
 * They are usually cited as 23, but listed one by one they come to 22.
 */
export const valueClasses = [
  'none',
  'true',
  'false',
  'int-negative',
  'int-zero',
  'int-positive',
  'float-negative',
  'float-zero',
  'float-positive',
  'str-empty',
  'str-nonempty',
  'list-empty',
  'list-nonempty',
  'tuple-empty',
  'tuple-nonempty',
  'set-empty',
  'set-nonempty',
  'dict-empty',
  'dict-nonempty',
  'callable',
  'resource',
  'object',
] as const;
export type ValueClass = (typeof valueClasses)[number];

export const coarseClasses = [
  'none',
  'bool',
  'int',
  'float',
  'str',
  'list',
  'tuple',
  'set',
  'dict',
  'callable',
  'resource',
  'object',
] as const;
type CoarseClass = (typeof coarseClasses)[number];

export const coarseClassOf: Record<ValueClass, CoarseClass> = {
  none: 'none',
  true: 'bool',
  false: 'bool',
  'int-negative': 'int',
  'int-zero': 'int',
  'int-positive': 'int',
  'float-negative': 'float',
  'float-zero': 'float',
  'float-positive': 'float',
  'str-empty': 'str',
  'str-nonempty': 'str',
  'list-empty': 'list',
  'list-nonempty': 'list',
  'tuple-empty': 'tuple',
  'tuple-nonempty': 'tuple',
  'set-empty': 'set',
  'set-nonempty': 'set',
  'dict-empty': 'dict',
  'dict-nonempty': 'dict',
  callable: 'callable',
  resource: 'resource',
  object: 'object',
};

/** Sums a distribution over `valueClasses` into one over `coarseClasses`. */
export function coarseDistribution(fine: readonly number[]): number[] {
  return coarseClasses.map((coarse) =>
    valueClasses.reduce((sum, name, i) => (coarseClassOf[name] === coarse ? sum + (fine[i] ?? 0) : sum), 0),
  );
}
