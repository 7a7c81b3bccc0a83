import type { Example } from '../../languages/observing';
import type { LiveCall, Variation } from '../../languages/recording';
import {
  type Fact,
  type RecordedWitness,
  type Survey,
  type TestDraft,
  type TestSubject,
  Unwritable,
} from '../../languages/test-writer';
import type { TestResult, TestSession } from '../../languages/testing';
import { linesOf } from '../../workspace/line-edits';
import { ProblemError } from '../../workspace/problem-error';
import { surveyIn } from '../checks/pin-down';
import { type InSession, isCalled, withDraft } from '../checks/run-draft';
import type { TestPair } from '../recorded/test-pair';
import { variationsOf } from '../recorded/variations';
import { observingBudget, patience } from '../thresholds';
import { Drafts } from './drafts';
import { type Fault, withFault } from './faults';
import { mayReadClockOrChance } from './moments';
import { type Assertion, type Observed, type ObservedFile, textOf } from './observed';

interface Recorder {
  pair: TestPair;
  /** The function's place among those that are recorded, and the tests that call it. */
  watch: number;
  tests: string[];
}

const looksTimed = () => new RegExp(`${new Date().getFullYear()}-?\\d\\d|\\b\\d{10}|\\b[0-9a-f]{8}-[0-9a-f]{4}-`);
const longestLiteral = 160;

/**
 * For the faults that no call on real objects has caught: calls that the project's tests make, as they are and varied
 * a little, each as a test with the same fixtures. They take the place of examples that needed mocks.
 */
export async function recordedExamples(file: ObservedFile, observed: Observed, recorder: Recorder): Promise<Observed> {
  const { assertions, target, faults, isUnsteady } = observed;
  const real = assertions.filter(({ source }) => source !== 'invented');
  const open = faults.filter((fault) => !real.some(({ catches }) => catches.includes(fault)));
  const source = linesOf(file.workspace.read(file.path) ?? '', target.startLine, target.endLine);
  // A test's own clock cannot be moved, so nothing is pinned of code that may read it.
  if (open.length === 0 || recorder.tests.length === 0 || isUnsteady || mayReadClockOrChance(source)) return observed;
  try {
    const witnesses = await witnessesOf(file, observed, recorder, source);
    const found = await catching(file, observed.subject, await surveyed(file, observed.subject, witnesses), open);
    if (found.length === 0) return observed;
    const isNeeded = ({ catches }: Assertion) =>
      catches.some((fault) => open.includes(fault) && !found.some((each) => each.catches.includes(fault)));
    const mocked = assertions.filter((each) => each.source === 'invented' && isNeeded(each));
    return { ...observed, reason: undefined, assertions: [...found, ...real, ...mocked] };
  } catch (error) {
    // The drafts are only a means here, and the constructed examples stand without them.
    if (error instanceof ProblemError || error instanceof Unwritable) return observed;
    throw error;
  }
}

/** Only the calls that a test makes itself, and in one of its files. */
async function witnessesOf(file: ObservedFile, { subject }: Observed, recorder: Recorder, source: string) {
  const { pair, watch } = recorder;
  const words = new Set(source.match(/[\p{L}\d_$]+/gu));
  const literals = (await file.language.loadSyntax()).literals(source);
  const clues = {
    words,
    changedWords: words,
    literals,
    compared: [],
    isSpeltOut: (text: string) => literals.includes(text),
  };
  const callsOf = async (ids: string[], variations?: Record<string, Variation>) =>
    [...(await pair.run(0, ids, { variations, isFresh: true })).values()].flatMap(({ testId, recorded }) => {
      const call = recorded?.calls.find((each) => each.watch === watch);
      const isMeant =
        call && (call.ending === 'returned' || call.error?.deliberate) && call.isVaried === Boolean(variations);
      return isMeant ? [{ id: testId, call, variation: variations?.[testId] }] : [];
    });
  const witnessFor = async ({ id, call, variation }: { id: string; call: LiveCall; variation?: Variation }) => {
    const { info: test, variant } = await pair.describe(id);
    const witness: RecordedWitness = { test, variant, call, variation, ordinal: 0, importers: [] };
    return (await textOf(file, subject, { call: witness, check: { kind: 'example', facts: [] } })) ? [witness] : [];
  };
  const plain = (
    await Promise.all((await callsOf(recorder.tests.slice(0, observingBudget.tests))).map(witnessFor))
  ).flat();
  const chosen = plain.filter(({ test }) => test.file === plain[0]?.test.file).slice(0, observingBudget.recordedTests);
  const [witnesses, tried] = [[...chosen], new Set<string>()];
  for (let round = 0; round < observingBudget.variations * (chosen.length === 1 ? 2 : 1); round++) {
    const variations = chosen.flatMap(({ test, call }) => {
      const [best] = (call ? variationsOf(call, 0, clues) : [])
        .filter(({ kind }) => !tried.has(kind))
        .sort((a, b) => b.promise - a.promise);
      if (best) tried.add(best.kind);
      return best ? [[test.id, best.variation] as const] : [];
    });
    if (variations.length === 0) break;
    const calls = await callsOf(
      variations.map(([id]) => id),
      Object.fromEntries(variations),
    );
    witnesses.push(...(await Promise.all(calls.map(witnessFor))).flat());
  }
  return witnesses;
}

/** Drafts one test for each item, all in one file, and lends sessions on that file. */
async function withTests<Item, Result>(
  { workspace, language: { testing }, signal }: ObservedFile,
  subject: TestSubject,
  items: Item[],
  write: (item: Item, ...given: Parameters<Parameters<Drafts['add']>[1]>) => Promise<TestDraft>,
  work: (inSession: InSession, idOf: (item: Item, session: TestSession) => string | undefined) => Promise<Result[]>,
): Promise<Result[]> {
  const [drafts, names] = [new Drafts(), new Map<Item, string>()];
  for (const item of items) {
    const draft = await drafts.add(subject, (...given) => write(item, ...given));
    if (draft.outcome === 'drafted') names.set(item, draft.name);
  }
  const [whole] = drafts.latest.values();
  const idOf = (item: Item, { tests }: TestSession) =>
    tests.find((test) => isCalled(test, names.get(item) ?? '\0'))?.id;
  return whole && testing ? withDraft(whole, { workspace, testing, signal }, (inSession) => work(inSession, idOf)) : [];
}

interface Surveyed {
  witness: RecordedWitness;
  example: Example;
}

/** What each call gives, as far as two runs agree. */
function surveyed(file: ObservedFile, subject: TestSubject, witnesses: RecordedWitness[]): Promise<Surveyed[]> {
  const { witnessWriter } = file.language.running;
  return withTests(
    file,
    subject,
    witnesses,
    async (witness, own, moved) =>
      (await witnessWriter.recorded(own, moved(witness)))[0]?.('survey') ?? { outcome: 'declined', reason: '' },
    async (inSession, idOf) => {
      const surveysWith = (seed: number) =>
        inSession(seed, async (session) => {
          const ids = witnesses.map((each) => idOf(each, session));
          const results = await session.run(
            ids.flatMap((id) => id ?? []),
            { record: 'nothing', testSeconds: patience.testSeconds },
          );
          return { results, surveys: ids.map((id) => surveyIn(results.find(({ testId }) => testId === id))) };
        }).then(({ surveys }) => surveys);
      const [first, second] = [await surveysWith(0), await surveysWith(1)];
      return witnesses.flatMap((witness, at) => {
        const example = exampleOf(file, witness, first[at], second[at]);
        return example ? { witness, example } : [];
      });
    },
  );
}

/** The result, and the parts of the test's own objects that the call changed. */
function exampleOf(
  { mayShow }: ObservedFile,
  { call }: RecordedWitness,
  first?: Survey,
  second?: Survey,
): Example | undefined {
  if (!first || !second || !call || first.error?.type !== second.error?.type || !first.error !== !call.error)
    return undefined;
  if (first.error) return { kind: 'example', error: { type: first.error.type, home: first.error.module }, facts: [] };
  const isSteady = (fact: Fact) =>
    second.facts.some((each) => each.expression === fact.expression && each.literal === fact.literal);
  const steady = first.facts
    .filter(
      (fact) =>
        isSteady(fact) &&
        fact.literal.length <= longestLiteral &&
        mayShow(fact.literal) &&
        !looksTimed().test(fact.literal),
    )
    .filter(({ expression }) => !/^(repr|type)\(|\._|\.constructor\.name$/.test(expression))
    .map((fact) => ({ ...fact, expression: fact.expression.replace(/(?<![\w$.'"])result\b/, '$$result') }));
  const ofResult = steady.filter(
    ({ expression, literal }) => expression.includes('$result') && !/^(None|undefined)$/.test(literal),
  );
  const changed = call.inputsAfter.flatMap(([name, after]) => {
    const before = call.inputs.find(([each]) => each === name)?.[1];
    if (typeof after !== 'object' || typeof before !== 'object') return [];
    const earlier = new Map(before.entries.map(([label, part]) => [label, JSON.stringify(part)]));
    const labels = after.entries.flatMap(([label, part]) => (earlier.get(label) === JSON.stringify(part) ? [] : label));
    return after.shape && labels.length > 0 ? name : labels.map((label) => label.replace(/^[_#]+/, ''));
  });
  const lastWordOf = ({ expression }: Fact) =>
    expression
      .match(/\w+/g)
      ?.at(-1)
      ?.replace(/^(get|is)(?=[A-Z])/, '')
      .toLowerCase();
  const ofState = steady.filter(
    (fact) => !ofResult.includes(fact) && changed.some((name) => name.toLowerCase() === lastWordOf(fact)),
  );
  const whole = ofResult.filter(({ expression }) => expression === '$result');
  const facts = [...(whole.length > 0 ? whole : ofResult.slice(0, 4)), ...ofState].slice(0, observingBudget.facts);
  return facts.length > 0 ? { kind: 'example', facts } : undefined;
}

/** A trial stops at the first test that fails, which gets the credit. Those that have caught something go first. */
function catching(file: ObservedFile, subject: TestSubject, all: Surveyed[], faults: Fault[]): Promise<Assertion[]> {
  const { workspace, path, language, observing } = file;
  return withTests(
    file,
    subject,
    all,
    ({ witness, example }, own, moved) =>
      observing.draft(own, { title: 'on a recorded call', cases: [{ call: moved(witness), check: example }] }),
    (inSession, idOf) =>
      inSession(0, async (session, isLayered) => {
        const unedited: TestResult[] = [];
        const firstFailing = async (some: Surveyed[], overlay: Map<string, string>) => {
          const trial = await session.trial(
            some.flatMap((each) => idOf(each, session) ?? []),
            overlay,
            patience.testSeconds,
          );
          const failed = trial.status === 'ran' ? trial.results.find(({ failure }) => failure) : undefined;
          if (failed && overlay.size === 0) unedited.push(failed);
          return failed && some.find((each) => idOf(each, session) === failed.testId);
        };
        let passing = all.filter((each) => idOf(each, session));
        for (
          let failing: Surveyed | undefined;
          passing.length > 0;
          passing = passing.filter((each) => each !== failing)
        ) {
          failing = await firstFailing(passing, new Map());
          // Trials share a layer, so a test must also pass on what it has left there.
          if (isLayered) failing ??= await firstFailing(passing, new Map());
          if (!failing) break;
        }
        const catches = new Map<Surveyed, Fault[]>();
        const most = observingBudget[language.testing?.reloadsInTrials ? 'slowTrials' : 'quickTrials'];
        for (const fault of passing.length > 0 ? faults.slice(0, most) : []) {
          const overlay = new Map([[path, withFault(workspace.read(path) ?? '', fault)]]);
          const catcher = await firstFailing([...new Set([...catches.keys(), ...passing])], overlay);
          if (catcher) catches.set(catcher, [...(catches.get(catcher) ?? []), fault]);
        }
        const found = [...catches].map(async ([{ witness, example }, caught]): Promise<Assertion[]> => {
          const each = { call: witness, check: example };
          const text = await textOf(file, subject, each);
          return text ? [{ source: 'recorded', cases: [each], text, catches: caught, test: witness.test.id }] : [];
        });
        return { results: unedited, assertions: (await Promise.all(found)).flat() };
      }).then(({ assertions }) => assertions),
  );
}
