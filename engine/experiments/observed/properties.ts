import type { ContractOutline, DocumentedFunction } from '../../languages/contracts';
import type { Observing } from '../../languages/observing';
import { type Comparison, type Condition, type Term, type ValueType, valueType } from '../../languages/oracle-tree';

/** What a value has to be in every call, for a property to mean what it says. */
export type Sort = 'number' | 'text' | 'sequence' | 'container';

/** A property that may turn out to hold of every call, after Daikon (Ernst et al., 2007). */
export interface Candidate {
  condition: Condition;
  /** In plain words, to follow the function's name. */
  words: string;
  /** By parameter. That of the result has no name. */
  needs: Record<string, Sort>;
  /** Of those that hold, only the first of a family is kept, as it implies the rest. */
  family: string;
  /** For a bound: the number, or the parameter that gives it. It says something only if results lie on it. */
  limit?: number | string;
  /** It says nothing of a result with fewer elements. */
  leastElements?: number;
  /** What a test has to import. */
  names?: string[];
}

interface Place {
  name: string;
  sort: Sort;
  term: Term;
}

const mostParameters = 4;
const mostBounds = 4;
const mostSiblings = 3;
const [number, anything] = [valueType('real', 'double', { nullable: false }), valueType('unknown')];
const sorts: Partial<Record<ValueType['kind'], Sort[]>> = {
  integer: ['number'],
  real: ['number'],
  string: ['text'],
  array: ['sequence'],
  list: ['sequence'],
  set: ['container'],
  map: ['container'],
  collection: ['container'],
  unknown: ['number', 'text', 'sequence'],
};
const opposites = [
  'encode decode',
  'escape unescape',
  'quote unquote',
  'pack unpack',
  'wrap unwrap',
  'compress decompress',
  'serialize deserialize',
  'encrypt decrypt',
  'dump load',
  'dumps loads',
  'to from',
  'split join',
  'format parse',
  'stringify parse',
  'serialize parse',
  'deflate inflate',
].map((pair) => pair.split(' '));
const relations: Record<string, string> = { '==': 'exactly', '<': 'less than', '<=': 'at most', '>=': 'at least' };

const compare = (left: Term, operator: Comparison, right: Term): Condition => ({
  node: 'compare',
  operator,
  left,
  right,
});
const sizeOf = (of: Term): Term => ({ node: 'size', of, type: number });
const placesOf = (name: string, term: Term): Place[] =>
  (sorts[term.type.kind] ?? []).map((sort) => ({ name, sort, term }));
const needsOf = (...places: Place[]) => Object.fromEntries(places.map(({ name, sort }) => [name, sort]));

/** `numbers` are those that the function's code spells out. */
export function candidatesFor(
  target: DocumentedFunction,
  outline: ContractOutline,
  numbers: number[],
  { equality }: Observing,
): Candidate[] {
  const given = target.parameters
    .filter(({ name, passing }) => /^\w+$/.test(name) && !passing?.endsWith('rest'))
    .slice(0, mostParameters)
    .flatMap(({ name, type }) => placesOf(name, { node: 'parameter', name, type }));
  const result: Term = { node: 'result', type: target.result };
  const bounds = [...new Set([0, ...numbers])].slice(0, mostBounds);
  return [
    ...(target.role === 'constructor' ? [] : placesOf('', result)).flatMap((own) => [
      ...(own.sort === 'number' ? boundsOn(own, bounds) : []),
      ...(own.sort === 'sequence' ? ordersOf(own) : []),
      ...given.flatMap((other) => relationsOf(own, other)),
    ]),
    ...given.filter(({ sort }) => sort === 'sequence' || sort === 'container').map(leftAlone),
    ...secondCalls(target, outline, result, equality),
  ];
}

const boundsOn = (result: Place, bounds: number[]): Candidate[] =>
  bounds.flatMap((bound) =>
    (['>=', '<='] as const).map((operator) => ({
      condition: compare(result.term, operator, { node: 'literal', value: bound, type: number }),
      words: `gives ${relations[operator]} ${bound < 0 ? `minus ${-bound}` : bound}`,
      needs: needsOf(result),
      family: operator,
      limit: bound,
    })),
  );

function ordersOf(result: Place): Candidate[] {
  const [of, common] = [result.term, { needs: needsOf(result), leastElements: 3 }];
  const element = of.type.element?.kind ?? 'unknown';
  if (!/^(integer|real|string|character|unknown)$/.test(element)) return [];
  return [
    { ...common, family: 'order', condition: { node: 'sorted', of }, words: 'gives a sorted result' },
    {
      ...common,
      family: 'order',
      condition: { node: 'sorted', of, descending: true },
      words: 'gives the largest first',
    },
    { ...common, family: 'distinct', condition: { node: 'is', quality: 'distinct', of }, words: 'gives nothing twice' },
  ];
}

function relationsOf(result: Place, other: Place): Candidate[] {
  const needs = needsOf(result, other);
  const measureOf = ({ sort, term }: Place) => (sort === 'number' ? term : sizeOf(term));
  const [subject, object] = [
    result.sort === 'number' ? 'gives' : 'gives a length of',
    other.sort === 'number' ? other.name : `the length of ${other.name}`,
  ];
  const isIndex = result.sort === 'number' && other.sort !== 'number';
  const operators: Comparison[] = isIndex ? ['==', '<', '<='] : ['==', '<=', '>='];
  const found = operators.map(
    (operator): Candidate => ({
      condition: compare(measureOf(result), operator, measureOf(other)),
      words: `${subject} ${relations[operator]} ${object}`,
      needs,
      family: `measure ${other.name}`,
      limit: operator === '<=' || operator === '>=' ? other.name : undefined,
    }),
  );
  const within = (item: Term, container: Term): Condition => ({ node: 'contains', container, item });
  const add = (condition: Condition, words: string, leastElements?: number) =>
    found.push({ condition, words, needs, family: `member ${other.name}`, leastElements });
  const [held, wanted] = [other.term.type.element?.kind ?? 'unknown', result.term.type.kind];
  if (other.sort === 'sequence' && result.sort === 'sequence') {
    const element: Term = { node: 'element', type: result.term.type.element ?? anything };
    add(
      { node: 'all', over: result.term, body: within(element, other.term) },
      `gives only elements of ${other.name}`,
      2,
    );
  } else if (other.sort === 'sequence' && (held === wanted || [held, wanted].includes('unknown'))) {
    add(within(result.term, other.term), `gives an element of ${other.name}`);
  } else if (other.sort === 'text' && result.sort === 'text') {
    add(within(result.term, other.term), `gives a part of ${other.name}`);
    add(within(other.term, result.term), `keeps ${other.name} in its result`);
  }
  return found;
}

const leftAlone = ({ name, term }: Place): Candidate => ({
  condition: { node: 'unchanged', of: term },
  words: `leaves ${name} alone`,
  needs: { [name]: 'container' },
  family: `unchanged ${name}`,
});

/** The result goes into the function again, or into one that is named as its opposite. */
function secondCalls(
  target: DocumentedFunction,
  { functions }: ContractOutline,
  result: Term,
  equality: Observing['equality'],
): Candidate[] {
  const takesOne = ({ isStatic, isAsync, role, parameters: [first, ...others] }: DocumentedFunction) =>
    isStatic &&
    !isAsync &&
    role === 'function' &&
    first !== undefined &&
    !first.passing &&
    others.every((each) => each.defaultValue !== undefined || each.mayBeLeftOut);
  const fits = (a: ValueType, b: ValueType) => a.kind === b.kind || [a.kind, b.kind].includes('unknown');
  const [first] = target.parameters;
  if (!first || !takesOne(target) || !sorts[target.result.kind]) return [];
  const argument: Term = { node: 'parameter', name: first.name, type: first.type };
  const through = (second: DocumentedFunction, expected: Term, words: string): Candidate => {
    const [before, between, after] = equality(expected.type);
    const pieces = [`${before}${second.qualifiedName}(`, result, `)${between}`, expected, after];
    const names = [second.qualifiedName];
    return { condition: { node: 'written', pieces, clues: [] }, words, needs: {}, family: words, names };
  };
  const siblings = functions.filter(
    (each) =>
      takesOne(each) &&
      each.visibility === 'public' &&
      areOpposite(target.name, each.name) &&
      fits(each.parameters[0]?.type ?? anything, target.result) &&
      fits(each.result, first.type),
  );
  return [
    ...(fits(first.type, target.result) ? [through(target, result, 'is idempotent')] : []),
    ...siblings.slice(0, mostSiblings).map((each) => through(each, argument, `is undone by ${each.name}`)),
  ];
}

function areOpposite(one: string, other: string): boolean {
  const [first = [], second = []] = [one, other].map((name) =>
    name.split(/_|(?=[A-Z])/).map((each) => each.toLowerCase()),
  );
  const isPair = (a = '', b = '') =>
    opposites.some((pair) => a !== b && pair.includes(a) && pair.includes(b)) ||
    [a, b].some((each) => [`un${each}`, `de${each}`].some((undone) => undone === a || undone === b));
  const differing = first.flatMap((word, at) => (word === second[at] ? [] : [isPair(word, second[at])]));
  // As in `hex_to_rgb` and `rgb_to_hex`.
  const isMirrored = one !== other && first.includes('to') && first.join() === second.toReversed().join();
  return isMirrored || (first.length === second.length && differing.length === 1 && differing[0] === true);
}
