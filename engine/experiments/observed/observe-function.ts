import type { DocumentedFunction, Notation } from '../../languages/contracts';
import type { Definition } from '../../languages/definitions';
import type { Condition } from '../../languages/oracle-tree';
import type { Outline, ProgramSource, Runner } from '../../languages/running';
import { questionKey } from '../../languages/value-paths';
import type { RunPlan, ValuePlan } from '../../languages/value-plans';
import { linesOf } from '../../workspace/line-edits';
import { CallLog } from '../assertions/call-log';
import { boundsOf } from '../assertions/condition-clues';
import { loadCalls } from '../assertions/load-calls';
import type { MadeCall } from '../assertions/made-call';
import { searchCalls } from '../assertions/search-calls';
import { type Watch, watchFor } from '../assertions/watch';
import { runPlan } from '../plans';
import { ownStatements } from '../search';
import { ConditionGoals } from '../steering/conditions';
import { observingBudget, patience } from '../thresholds';
import { assertionsFrom } from './assertions-from';
import { isExemplary, spreadOut } from './choose-calls';
import { type Exhibit, exhibitOf, FaultTrials } from './fault-trials';
import { type Fault, FaultyText, faultsIn } from './faults';
import type { Observed, ObservedFile } from './observed';
import { plainOffers } from './plain-offers';
import { candidatesFor } from './properties';
import { PropertyLog } from './property-log';
import { TestedTypes } from './tested-types';
import { constantsOf, helpersOf } from './used-code';
import { type WrittenCall, withWrittenValues, writtenCalls } from './written-calls';

/** Calls a function, puts faults into it, and keeps the few examples and properties that catch the most. */
export async function observeFunction(
  runner: Runner,
  file: ObservedFile,
  target: DocumentedFunction,
): Promise<Observed> {
  const { workspace, path, language, observing } = file;
  const [text, syntax] = [workspace.read(path) ?? '', await language.loadSyntax()];
  const definitions = syntax.definitions(text);
  const notation = language.contractChecks?.runsAs ?? (language.contracts?.notation(path) as Notation);
  const watching = (conditions: Condition[]) => openWatch(target, conditions, notation, definitions);
  const helpers = helpersOf(target, file.outline, definitions);
  const bodies = await observing.bodies(text, [target, ...helpers]);
  const constants = (await observing.constants?.(text, constantsOf([target, ...helpers], definitions))) ?? [];
  const faults = faultsIn(text, bodies, constants, syntax);
  const numbers = syntax
    .literals(linesOf(text, target.startLine, target.endLine))
    .map(Number)
    .filter(Number.isFinite);
  const candidates = candidatesFor(target, file.outline, numbers, observing);
  const watch = watching(candidates.map(({ condition }) => condition));
  const observed: Observed = {
    target,
    subject: { ...file.home, function: watch.asserts.function },
    assertions: [],
    faults,
  };
  if (faults.length === 0) return { ...observed, reason: 'It has no code that a small fault could change.' };

  const written = writtenCalls(target, [text, ...file.testTexts]);
  const beside = file.outline.functions.flatMap((each) => (each === target ? [] : writtenCalls(each, [text])));
  const loading = await loadCalls(runner, file, watch, [watch.asserts], (offers, loaded) =>
    withWrittenValues(plainOffers(offers, loaded), [...written, ...beside]),
  );
  const outline = loading?.loaded.programs[0];
  if (!loading || !outline) return { ...observed, reason: 'It is no function of its module or of a named class.' };
  // No test could import it either.
  if (loading.unusable[0])
    return { ...observed, reason: `A module that it needs does not load: ${loading.unusable[0]}.` };
  const log = new PropertyLog(runner, loading.loaded, loading.offers, watch, file.signal);
  log.candidates = candidates;
  await log.make(written.map((call) => planFor(call, log, file.seed)));
  const meant = await explore(log, file, outline, faults);
  const most = Math.min(observingBudget.calls, observingBudget.callsOfFault * (faults.length + 2));
  const exhibits = await exhibitsOf(spreadOut(meant.filter(isExemplary), most), log, file);
  if (exhibits.length === 0) return { ...observed, reason: whyNoCall(log.calls) };
  const held = log.held();

  const faulty = await loadFaults(log, file, watching(held.map(({ condition }) => condition)), faults);
  if (!faulty) return { ...observed, reason: 'It does not compile with faults in it.' };
  const trials = new FaultTrials(faulty.log, faulty.faults, outline);
  const source = [target, ...helpers].map(({ startLine, endLine }) => linesOf(text, startLine, endLine)).join('\n');
  const assertions = await assertionsFrom(trials, exhibits, held, { file, observed, log, outline, source });
  const isAnswered = assertions.length > 0;
  return {
    ...observed,
    assertions,
    faults: faulty.faults.filter(
      (each) => !trials.endless.has(each) || assertions.some(({ catches }) => catches.includes(each)),
    ),
    reason: isAnswered ? undefined : whyNoAssertion(exhibits, trials, file),
    isUnsteady: trials.isUnsteady,
    mayRaise: meant.some(({ ending }) => ending !== 'returned'),
  };
}

/** It promises nothing that would guide the inputs, and only has these conditions evaluated after each call. */
function openWatch(
  target: DocumentedFunction,
  conditions: Condition[],
  notation: Notation,
  definitions: Definition[],
): Watch {
  const oracles = conditions.map((consequent) => ({ kind: 'post', consequent }) as const);
  const watch = watchFor(target, oracles, notation, definitions);
  const asserts = { ...watch.asserts, before: [], lax: [] };
  return { ...watch, oracles: [], conditions: [], guards: [], before: [], asserts };
}

/** What the call leaves out is left out, and what it gives as no literal is made up. */
function planFor(call: WrittenCall, { keys, watch }: CallLog, seed: number): RunPlan {
  const values = watch.target.parameters.flatMap(({ name, defaultValue, mayBeLeftOut }): [string, ValuePlan][] => {
    const [key, given] = [keys.get(name) ?? name, call.get(name)];
    const isLeftOut = given === undefined && (defaultValue !== undefined || mayBeLeftOut === true);
    const value = isLeftOut ? ({ kind: 'none' } as const) : given;
    return [
      [questionKey(key, 'omitted'), { kind: 'bool', value: isLeftOut }],
      ...(value ? [[key, value] as [string, ValuePlan]] : []),
    ];
  });
  return runPlan({ seed, ...patience.comparedRun, values: Object.fromEntries(values) });
}

/**
 * Steers calls to every statement that has a fault, and to both sides and the bound of every condition. Gives those
 * that it is meant for.
 */
async function explore(log: PropertyLog, file: ObservedFile, outline: Outline, faults: Fault[]): Promise<MadeCall[]> {
  const types = new TestedTypes(log, file.language.contractChecks?.excludesInputs(file.path) ?? true);
  log.counts = (made) => !types.hasStranger(made);
  const spans = [...new Set(faults.map(({ body }) => body.span))];
  const inSpans = outline.statements.flatMap(({ line }, at) =>
    spans.some(({ startLine, endLine }) => startLine < line && line <= endLine) ? at : [],
  );
  const changed: [number[], number[]] = [[...new Set([...ownStatements(outline), ...inSpans])], []];
  const names = { isOneSided: () => false, isEdited: () => false };
  const conditions = new ConditionGoals([outline, { ...outline, conditions: [] }], changed, names);
  const mostRuns = Math.min(
    observingBudget.mostRuns,
    observingBudget.leastRuns + observingBudget.runsOfFault * faults.length,
  );
  await searchCalls({
    log,
    types,
    bounds: boundsOf([], file.workspace.read(file.path) ?? ''),
    nothing: log.watch.hasUndefined ? { kind: 'literal', text: 'null' } : { kind: 'none' },
    seed: file.seed,
    goal: { changed, conditions, mostRuns },
  });
  return log.calls.filter(log.counts);
}

async function exhibitsOf(calls: MadeCall[], log: CallLog, file: ObservedFile): Promise<Exhibit[]> {
  const replays = await log.replayAll(calls, {
    asked: [],
    surveys: true,
    batched: true,
    steps: patience.faultyCall.steps,
  });
  return calls.flatMap((made, at) => exhibitOf(made, replays[at], file.mayShow) ?? []);
}

/** A fault that does not compile is left out. Where the compiler does not say which it was, the coarser half goes. */
async function loadFaults(sound: CallLog, { workspace, path, signal }: ObservedFile, watch: Watch, all: Fault[]) {
  const { runner, loaded, offers } = sound;
  for (let faults = all, attempt = 0; faults.length > 0 && attempt < observingBudget.compilations; attempt++) {
    const faulty = new FaultyText(workspace.read(path) ?? '', faults);
    const asserts = { ...watch.asserts, line: faulty.lineOf(watch.asserts.line) };
    const source: ProgramSource = {
      path,
      text: faulty.text,
      function: asserts.function,
      line: asserts.line,
      asserts: [asserts],
    };
    const loading = await runner.load(workspace, [source]);
    if (loading.event === 'loaded') {
      await runner.offer(offers);
      return { faults: faulty.faults, log: new CallLog(runner, loaded, offers, watch, signal) };
    }
    const refused = faulty.faultsAt(loading.lines ?? []);
    const removals = faults.filter(({ description }) => description.endsWith(' left out'));
    const dropped = [refused, removals].find(({ length }) => length > 0) ?? faults.slice(faults.length / 2);
    faults = faults.filter((each) => !dropped.includes(each));
  }
  return undefined;
}

function whyNoCall(calls: MadeCall[]): string {
  const returned = calls.filter(({ ending }) => ending === 'returned');
  const effect = returned.flatMap(
    ({ observation }) =>
      observation.details?.events.find(({ kind }) => !/^(call|query|set|log|yield|await)$/.test(kind)) ?? [],
  )[0];
  if (effect) return `Its calls reach outside the process, as with ${effect.target}.`;
  if (returned.length > 0) return 'It returned only on objects or surroundings that had to be made up.';
  return `No call of it returned${calls[0] ? `: ${calls[0].shown.replace(/\.$/, '')}` : ''}.`;
}

function whyNoAssertion(exhibits: Exhibit[], { isUnsteady }: FaultTrials, { mayShow }: ObservedFile): string {
  if (isUnsteady) return 'What it gives depends on the time, on chance or on an address, which is never pinned.';
  if (exhibits.some(({ replayed }) => replayed.observation.facts?.some(({ literal }) => !mayShow(literal))))
    return 'What it gives holds a secret, or a path or a name of this machine, which is never pinned.';
  const hasResult = exhibits.some(({ facts }) => facts.some(({ expression }) => expression.includes('$result')));
  return hasResult
    ? 'No call that a test can hold told it from the same function with a fault.'
    : 'It gives nothing that a test can compare, such as a function or a stream.';
}
