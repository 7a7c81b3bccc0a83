import type { CallLog, MadeCall } from '../../../experiments/assertions/call-log';
import { type Checking, casesOf } from '../../../experiments/checks/check-assertions';
import { bindingsOf, type Spelling, scriptOf } from '../../../languages/call-scripts';
import type { ContractTest } from '../../../languages/contract-checks';
import { type Condition, type Oracle, partsOf } from '../../../languages/oracle-tree';
import { inWords, titleOf } from './titles';

export type TestCase = Pick<ContractTest, 'target' | 'callee' | 'title' | 'call' | 'expectation' | 'names'>;

const mostCases = 4;
const mostTried = 5;

/** The constants and types that conditions name. */
export const namesIn = (conditions: Condition[]): string[] =>
  conditions
    .flatMap(partsOf)
    .flatMap((part) => (part.node === 'constant' ? part.name : part.node === 'instance' ? part.type.text : []));

/** One of the calls for each alternative of the condition, and for each side of a guard. */
export async function testCasesFor(
  oracle: Oracle,
  calls: MadeCall[],
  { log, spelling, caller, file }: Checking & { log: CallLog; spelling: Spelling },
): Promise<TestCase[]> {
  const { target, callee } = log.trial;
  const name = target.role === 'constructor' ? `new ${target.owner?.name}` : target.name;
  const source = (condition: Condition) => file.notation.condition(condition, bindingsOf(callee));
  const guard = oracle.kind === 'post' ? oracle.guard : oracle.condition;
  const alternatives = guard ? casesOf(guard) : [];
  const metBy = (made: MadeCall) => alternatives.filter((each) => log.truthOf(made, each, 'before'));

  const caseOf = (made: MadeCall, met: Condition | undefined): TestCase => {
    const shared = { target, callee, call: made.call };
    const when = met ? `when ${inWords(met)}` : '';
    if (oracle.kind === 'throws') {
      const expectation = { kind: 'raises', exception: oracle.exception, late: made.result.late ?? false } as const;
      return { ...shared, expectation, names: [], title: titleOf(name, 'throws', oracle.exception, when) };
    }
    if (oracle.kind === 'pre') {
      const expectation = { kind: 'accepts', condition: source(oracle.condition) } as const;
      return { ...shared, expectation, names: namesIn([oracle.condition]), title: titleOf(name, 'works', when) };
    }
    const promised = guard && !met ? (oracle.alternative ?? oracle.consequent) : oracle.consequent;
    const title = titleOf(name, inWords(promised), guard && !met ? 'otherwise' : when);
    return {
      ...shared,
      expectation: { kind: 'ensures', condition: source(promised) },
      names: namesIn([promised]),
      title,
    };
  };
  const compiles = async ({ call }: MadeCall) => {
    const script = scriptOf(spelling, callee, call);
    return caller.compiles?.([...script.setup, script.call + spelling.terminator]) ?? true;
  };

  const cases: TestCase[] = [];
  const used = new Set<MadeCall>();
  for (const met of [...alternatives.slice(0, mostCases - 1), undefined]) {
    const fitting = calls
      .filter((made) => !used.has(made) && (met ? metBy(made).includes(met) : metBy(made).length === 0))
      .toSorted((a, b) => metBy(a).length - metBy(b).length || Number(a.result.invented) - Number(b.result.invented));
    for (const made of fitting.slice(0, mostTried)) {
      if (!(await compiles(made))) continue;
      used.add(made);
      cases.push(caseOf(made, met));
      break;
    }
  }
  return cases;
}
