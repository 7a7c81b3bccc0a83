import type { Bindings, DocumentedFunction, Notation } from '../../languages/contracts';
import type { Definition } from '../../languages/definitions';
import { type Condition, conditionsOf, type Oracle } from '../../languages/oracle-tree';
import type { Asserts } from '../../languages/running';
import { asksForStrangers, cluesFor } from './condition-clues';
import { emptyRangeOf } from './empty-range';

/** What is evaluated around each call of one function, so that its assertions can be judged. */
export interface Watch {
  target: DocumentedFunction;
  /** It is a signature with no code of its own, which a wider one of its name serves. */
  isOverload: boolean;
  hasUndefined: boolean;
  oracles: Oracle[];
  /** Those that the oracles are made of. */
  conditions: Condition[];
  /** Each wants calls on both of its sides. */
  guards: Condition[];
  emptyRanges: Map<Oracle, Condition | undefined>;
  before: Condition[];
  after: Condition[];
  /** The same, as a probe is told it. */
  asserts: Asserts;
}

/** What a condition may need, and a parameter of that name would hide. */
const builtIns = new Set(
  'len any all str int float bool list dict set tuple bytes isinstance repr vars sum map zip java'.split(' '),
);

/** The alternatives of a condition, each of which wants calls of its own. */
export const casesOf = (condition: Condition): Condition[] =>
  condition.node === 'or' ? condition.operands.flatMap(casesOf) : [condition];

export function watchFor(
  target: DocumentedFunction,
  oracles: Oracle[],
  notation: Notation,
  definitions: Definition[],
): Watch {
  const written = oracles.flatMap((oracle) => (oracle.kind === 'post' ? (oracle.guard ?? []) : oracle.condition));
  const guards = [...new Set([...written, ...written.flatMap(casesOf)])];
  const emptyRanges = new Map(oracles.map((oracle) => [oracle, emptyRangeOf(oracle)]));
  const before = [...guards, ...[...emptyRanges.values()].filter((each) => each !== undefined)];
  const after = oracles.flatMap((oracle) => (oracle.kind === 'post' ? conditionsOf(oracle) : []));
  const conditions = oracles.flatMap(conditionsOf);
  const names = target.parameters.map(({ name }) => name);
  const variables = names.map((name, at) => (builtIns.has(name) || /\W/.test(name) ? `argument${at + 1}` : name));
  const result = names.includes('result') ? 'result_' : 'result';
  const bindings: Bindings = {
    result,
    parameters: Object.fromEntries(names.map((name, at) => [name, variables[at] ?? name])),
  };
  const definition = definitions.find(
    ({ kind, startLine, endLine, name }) =>
      kind === 'function' &&
      name.split('.').at(-1) === target.name &&
      (endLine === target.endLine || (startLine <= target.startLine && target.startLine <= endLine)),
  );
  const asserts: Asserts = {
    function: definition?.name ?? target.qualifiedName,
    line: definition?.steps[0]?.line ?? target.startLine,
    variables,
    result,
    before: before.map((each) => notation.condition(each, bindings)),
    kept: notation.kept(after, bindings).map(({ name, value }) => ({ name, value })),
    after: after.map((each) => notation.condition(each, bindings)),
    lax: names.filter((name) => asksForStrangers(cluesFor(name, conditions))),
  };
  const { hasUndefined } = notation;
  const isOverload = hasUndefined && !definition && definitions.some(({ name }) => name === target.qualifiedName);
  return { target, isOverload, hasUndefined, oracles, conditions, guards, emptyRanges, before, after, asserts };
}
