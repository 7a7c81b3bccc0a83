import type { CallLog } from '../../../experiments/assertions/call-log';
import { withoutLeftOut } from '../../../experiments/assertions/call-text';
import { placesIn } from '../../../experiments/assertions/condition-clues';
import { classCalled } from '../../../experiments/assertions/judge';
import { hasEnded, type MadeCall } from '../../../experiments/assertions/made-call';
import { casesOf } from '../../../experiments/assertions/watch';
import type { Notation } from '../../../languages/contracts';
import { type Condition, type Oracle, partsOf } from '../../../languages/oracle-tree';
import type { AssertionTest } from '../../../languages/test-writer';
import { inWords, titleOf } from './titles';

type TestCase = Omit<AssertionTest, 'sentence'>;

const mostCases = 4;
const mostTried = 5;

/** The constants and types that conditions name. */
export const namesIn = (conditions: Condition[]): string[] =>
  conditions
    .flatMap(partsOf)
    .flatMap((part) => (part.node === 'constant' ? part.name : part.node === 'instance' ? part.type.text : []));

const gistOf = ({ ending, isInvented, asserted: { before, after, lineage } }: MadeCall) =>
  JSON.stringify([ending, isInvented, before, after, lineage]);

/** One of the calls for each alternative of the condition, and for each side of a guard. */
export async function testCasesFor(
  oracle: Exclude<Oracle, { kind: 'pre' }>,
  calls: MadeCall[],
  log: CallLog,
  notation: Notation,
): Promise<TestCase[]> {
  const { target } = log.watch;
  const name = target.role === 'constructor' ? `new ${target.owner?.name}` : target.name;
  const guard = oracle.kind === 'post' ? oracle.guard : oracle.condition;
  const alternatives = guard ? casesOf(guard) : [];
  const metBy = (made: MadeCall) => alternatives.filter((each) => log.truthOf(made, each, 'before'));

  const caseOf = (made: MadeCall, met: Condition | undefined): TestCase => {
    const { details } = made.observation;
    const call = details?.call && withoutLeftOut(details.call, log);
    const observation = { ...made.observation, details: details && { ...details, call } };
    const when = met ? `when ${inWords(met)}` : '';
    if (oracle.kind === 'throws') {
      const { exception } = oracle;
      const [home, late] = [classCalled(exception, made)?.home, made.asserted.late ?? false];
      const title = titleOf(name, 'throws', exception, when);
      return { observation, title, expectation: { kind: 'raises', exception, home, late } };
    }
    const promised = guard && !met ? (oracle.alternative ?? oracle.consequent) : oracle.consequent;
    const named = placesIn([promised]);
    return {
      observation,
      title: titleOf(name, inWords(promised), guard && !met ? 'otherwise' : when),
      expectation: {
        kind: 'ensures',
        keys: Object.fromEntries([...log.keys].filter(([place]) => named.has(place))),
        names: namesIn([promised]),
        kept: (bindings) => notation.kept([promised], bindings).map(({ statement }) => statement),
        condition: (bindings) => notation.condition(promised, bindings),
      },
    };
  };

  const cases: TestCase[] = [];
  const used = new Set<MadeCall>();
  for (const met of [...alternatives.slice(0, mostCases - 1), undefined]) {
    const fitting = calls
      .filter((made) => !used.has(made) && (met ? metBy(made).includes(met) : metBy(made).length === 0))
      .toSorted((a, b) => metBy(a).length - metBy(b).length || Number(a.isInvented) - Number(b.isInvented));
    for (const made of fitting.slice(0, mostTried)) {
      const replayed = await log.replay(await log.shrink(made, [], (each) => gistOf(each) === gistOf(made)));
      if (!replayed || !hasEnded(replayed)) continue;
      used.add(made);
      cases.push(caseOf(replayed, met));
      break;
    }
  }
  return cases;
}
