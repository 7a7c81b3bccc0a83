import type { Example } from '../../languages/observing';
import type { Fact } from '../../languages/test-writer';
import { observingBudget } from '../thresholds';
import { costOf, hasStandIns } from './choose-calls';
import type { Exhibit } from './fault-trials';
import type { Fault } from './faults';

/** What an example asserts of a call, and the faults that this catches. */
interface Shown {
  exhibit: Exhibit;
  example: Example;
  catches: Fault[];
}

const longestWhole = 160;
const leastParts = 2;
const nothing = /^(None|undefined)$/;

/**
 * What came of the call, and then as few other facts as tell its faults apart. Undefined where it would assert nothing.
 * `givesResults`: the function has more to return than nothing.
 */
export function exampleOf(exhibit: Exhibit, givesResults: boolean): Shown | undefined {
  const { exception, asserted } = exhibit.replayed.observation;
  const isWhole = ({ expression }: Fact) => /^\$result( (is|===?) \$\w+)?$|\$thrown/.test(expression);
  const worded = exhibit.facts.filter((fact) => !isWhole(fact) || givesResults || !nothing.test(fact.literal));
  const facts = worded.filter((fact) => isWhole(fact) && fact.literal.length <= longestWhole).slice(0, 1);
  const telling = [...exhibit.notices.values()]
    .flatMap((notice) => (notice.by === 'facts' ? [notice.facts.filter((each) => worded.includes(each))] : []))
    .sort((a, b) => a.length - b.length);
  for (const options of telling) {
    const plainest = options.find(({ literal }) => literal.length <= longestWhole) ?? options[0];
    const isTold = options.some((each) => facts.includes(each));
    if (plainest && !isTold && facts.length < observingBudget.facts) facts.push(plainest);
  }
  // A result that has no literal is still shown by its first parts, whatever the faults asked for.
  const parts = worded.filter((fact) => fact.expression.includes('$result') && fact.literal.length <= longestWhole);
  if (!facts.some(isWhole)) facts.push(...parts.slice(0, leastParts).filter((each) => !facts.includes(each)));
  if (facts.length === 0 && !exception) return undefined;
  const catches = [...exhibit.notices].flatMap(([fault, notice]) =>
    notice.by === 'ending' || (notice.by === 'facts' && notice.facts.some((each) => facts.includes(each))) ? fault : [],
  );
  // An error class that a test cannot name gives way to its nearest base.
  const { name = exception?.type ?? '', home } = asserted?.lineage.find((each) => !/^_|^$/.test(each.name)) ?? {};
  const ordered = exhibit.facts.filter((each) => facts.includes(each));
  const example: Example = { kind: 'example', error: exception && { type: name, home }, facts: ordered };
  return catches.length > 0 ? { exhibit, example, catches } : undefined;
}

/** Again and again, the one that catches the most faults that are still at large. Those with mocks get what is left. */
export function fewThatCatchMost<Each extends Shown>(all: Each[]): Each[] {
  const [chosen, caught] = [[] as Each[], new Set<Fault>()];
  for (const some of [all.filter(({ exhibit }) => !hasStandIns(exhibit.made)), all]) {
    const gainOf = ({ catches }: Shown) => catches.filter((each) => !caught.has(each)).length;
    while (chosen.length < observingBudget.examples) {
      const [best] = some
        .filter(gainOf)
        .sort((a, b) => gainOf(b) - gainOf(a) || costOf(a.exhibit.replayed) - costOf(b.exhibit.replayed));
      if (!best) break;
      chosen.push(best);
      for (const each of best.catches) caught.add(each);
    }
  }
  return chosen;
}

/** The calls on which a property catches faults: as few as catch all that it can. `place` is among those asked for. */
export function witnessesOf(place: number, exhibits: Exhibit[]): { exhibits: Exhibit[]; catches: Fault[] } {
  const catchesOf = ({ broken }: Exhibit) =>
    [...broken].flatMap(([fault, places]) => (places.includes(place) ? fault : []));
  const [chosen, catches] = [[] as Exhibit[], new Set<Fault>()];
  for (const exhibit of exhibits.toSorted((a, b) => catchesOf(b).length - catchesOf(a).length)) {
    if (chosen.length >= observingBudget.casesOfProperty || catchesOf(exhibit).every((each) => catches.has(each)))
      continue;
    chosen.push(exhibit);
    for (const each of catchesOf(exhibit)) catches.add(each);
  }
  return { exhibits: chosen, catches: [...catches] };
}
