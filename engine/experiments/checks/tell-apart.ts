import type { Observation } from '../../languages/observations';
import { isInexact } from '../../languages/observing-kit';
import type { Fact } from '../../languages/test-writer';
import { finished } from './differences';

/** What a test of a sound call would notice of the same call with a fault. `endless` would hang it. */
export type Notice = { by: 'nothing' | 'endless' | 'ending' } | { by: 'facts'; facts: Fact[] };

/** Wider than what the written tests allow for, so that a fault which counts as caught is. */
const tolerance = 1e-5;
const isWhole = /^\$\w+$| (is|===?) /;
const asNumber = (likeness: string) => likeness.replace(/^True$/, '1').replace(/^False$/, '0');

/** `facts` are those of the sound call that a test may assert. */
export function tellApart(sound: Observation, facts: Fact[], faulty: Observation): Notice {
  if (!finished(faulty)) return { by: 'endless' };
  const known = new Set(sound.choices.map(({ key }) => key));
  // What the fault asked of a stand-in was made up, and a mock would answer otherwise.
  const isInvented = faulty.choices.some(({ key }) => !known.has(key));
  if (!faulty.asserted || faulty.exception?.origin === 'stand-in' || isInvented) return { by: 'nothing' };
  if (sound.outcome !== faulty.outcome) return { by: 'ending' };
  const others = new Map(faulty.facts?.map((each) => [each.expression, each]));
  // In a list that is no shorter, a part may be missing only because the list was cut short.
  const isLost = ({ expression }: Fact) => others.size < (sound.facts?.length ?? 0) || isWhole.test(expression);
  const differing = facts.filter((fact) => {
    const other = others.get(fact.expression);
    return other ? differs(fact, other) : isLost(fact);
  });
  return differing.length > 0 ? { by: 'facts', facts: differing } : { by: 'nothing' };
}

function differs({ expression, literal, likeness }: Fact, other: Fact): boolean {
  if (isInexact(literal))
    return !(Math.abs(Number(literal) - Number(other.literal)) <= tolerance * Math.max(1, Math.abs(Number(literal))));
  // Some frameworks only look for a message within the error's own.
  if (expression.includes('$thrown')) return !other.literal.includes(literal.slice(1, -1));
  return asNumber(likeness) !== asNumber(other.likeness);
}

/** The facts that another run of the same call bears out. Undefined if it ended otherwise. */
export function steadyFacts(first: Observation, facts: Fact[], again: Observation): Fact[] | undefined {
  if (first.outcome !== again.outcome || first.exception?.type !== again.exception?.type) return undefined;
  const others = new Map(again.facts?.map(({ expression, literal }) => [expression, literal]));
  return facts.filter(({ expression, literal }) => others.get(expression) === literal);
}
