import { type Input, type InputType, type Recipes, standInType } from '../../languages/call-inputs';
import { hasReceiver } from '../../languages/call-scripts';
import type { Callee } from '../../languages/callees';
import type { Caller, CheckedFile } from '../../languages/contract-checks';
import type { DocumentedFunction } from '../../languages/contracts';
import { type Condition, conditionsOf, isWritten, type Oracle, type ValueKind } from '../../languages/oracle-tree';
import { linesOf } from '../../workspace/line-edits';
import { CallLog, keyOf, type MadeCall, sizeOfCall } from '../assertions/call-log';
import { emptyRangeOf } from '../assertions/empty-range';
import { isMisspelt, Judge, type Ruling } from '../assertions/judge';
import { whyUnchecked } from '../assertions/reasons';
import { searchCalls } from '../assertions/search-calls';
import { mayLackGuard, unreadRules } from '../assertions/unread-rules';
import { cluesOf, placesIn } from '../inputs/condition-clues';
import { Random } from '../inputs/random';
import { guessTypes } from '../inputs/type-guesses';
import { InputSource } from '../inputs/typed-inputs';

export type Finding =
  | { status: 'unchecked'; reason: string }
  /** `examples` are the calls that met the condition, the plainest first. */
  | { status: 'holds'; examples: MadeCall[] }
  | { status: 'violated'; witness: MadeCall; calls: number };

export interface CheckedFunction {
  /** One for each suggestion. */
  findings: Finding[];
  /** Missing if the function could not be called. */
  log?: CallLog;
}

/** What is asserted of a function, each with the words that it came from. */
export interface Claims {
  target: DocumentedFunction;
  suggestions: { oracle: Oracle; report: { sentence: string } }[];
}

export interface Checking {
  caller: Caller;
  file: CheckedFile;
  seed: number;
  /** The language's own weights for predicting values, if it has any. */
  valueWeights?: string;
  signal?: AbortSignal;
}

const mostTypes = 14;
const mostReplays = 3;

export const allUnchecked = ({ suggestions }: Claims, reason: string): CheckedFunction => ({
  findings: suggestions.map(() => ({ status: 'unchecked', reason })),
});

/** Calls one function on both sides of each of its conditions, and judges every assertion on those calls. */
export async function checkFunction(checking: Checking, suggested: Claims): Promise<CheckedFunction> {
  const { caller, file } = checking;
  const { target } = suggested;
  const oracles = suggested.suggestions.map(({ oracle }) => oracle);
  if (target.isAbstract) return allUnchecked(suggested, 'It is abstract, so there is no code to call.');
  const promised = oracles.flatMap((oracle) => (oracle.kind === 'throws' ? [oracle.exception] : []));
  const listed = target.doc.flatMap(({ slot, name }) => (slot === 'throws' && name ? [name] : []));
  const callee = await caller.describe(target, [...new Set([...promised, ...listed])]);
  if ('refused' in callee) return allUnchecked(suggested, `It could not be called: ${callee.refused}.`);

  const guards = oracles.flatMap((oracle) => (oracle.kind === 'post' ? (oracle.guard ?? []) : oracle.condition));
  const before = [...new Set([...guards, ...guards.flatMap(casesOf)])];
  const after = oracles.flatMap((oracle) => (oracle.kind === 'post' ? conditionsOf(oracle) : []));
  const emptyRanges = new Map(oracles.map((oracle) => [oracle, emptyRangeOf(oracle)]));
  const watched = [...before, ...[...emptyRanges.values()].filter((each) => each !== undefined)];
  const log = new CallLog(caller, { target, callee, before: watched, after }, checking.signal);
  const text = file.workspace.read(file.path) ?? '';
  const code = codeOf(target, file.path, text);
  const clues = cluesOf(oracles.flatMap(conditionsOf), callee, code, text);
  const random = new Random(checking.seed);
  const guess = (name: string, kinds: ValueKind[]) => guessTypes(name, code, kinds, checking.valueWeights);
  const source = new InputSource(callee, clues, await recipesFor(callee, caller), guess, random);
  const drawn = callee.places.map((_, at) => source.draw(at, 0));
  const lack = lackAmong(drawn, callee);
  if (drawn.includes(undefined)) return allUnchecked(suggested, lack ?? 'No way was found to make its inputs.');

  const countOf = (names: string[], name: string) => names.filter((each) => each === name).length;
  const open = listed.filter((name) => countOf(listed, name) > countOf(promised, name));
  const isEnough = (calls: MadeCall[]) =>
    before.every((condition) =>
      [true, false].every((side) => calls.some((made) => log.truthOf(made, condition, 'before') === side)),
    ) &&
    oracles.every(
      (oracle) =>
        oracle.kind !== 'post' ||
        calls.some(
          (made) => made.result.ending === 'returned' && (!oracle.guard || log.truthOf(made, oracle.guard, 'before')),
        ),
    );
  const calls = await searchCalls({ log, source, clues, random, isEnough });
  const judge = new Judge(log, oracles, open, unreadRules(target, callee, oracles), calls, emptyRanges);
  const findings: Finding[] = [];
  for (const { oracle, report } of suggested.suggestions) {
    const finding = await findingFor(oracle, calls, judge, log);
    if (finding.status === 'violated' && !isWritten(oracle) && mayLackGuard(oracle, report.sentence)) {
      findings.push(unchecked('Some calls went against it, but its sentence seems to speak of one case only.'));
    } else findings.push(finding.status === 'unchecked' && lack ? unchecked(lack) : finding);
  }
  return { findings, log };
}

async function findingFor(oracle: Oracle, calls: MadeCall[], judge: Judge, log: CallLog): Promise<Finding> {
  const { callee } = log.trial;
  if (oracle.kind === 'throws' && !callee.exceptions[oracle.exception]) {
    return unchecked(`${oracle.exception} names no exception that could be found.`);
  }
  const rulings = calls.map((made) => judge.rule(oracle, made));
  const ruled = (wanted: Ruling) => calls.filter((_, at) => rulings[at] === wanted);
  const [supporting, against, suspect] = [ruled('supports'), ruled('contradicts'), ruled('stand-in')];
  const failing = isWritten(oracle) ? ruled('unevaluated') : [];
  const error = (failing.find(isMisspelt) ?? failing[0])?.result.afterError;
  if (error && against.length === 0) return unchecked(`It could not be evaluated: ${error.replace(/\.$/, '')}.`);
  if (against.length + suspect.length === 0) {
    // Inputs outside the types may back an assertion, but not while others like them go against it.
    const counted = rulings.includes('excluded') ? supporting.filter((made) => !judge.breaksTypes(made)) : supporting;
    return counted.length > 0
      ? { status: 'holds', examples: plainestFirst(counted, calls) }
      : unchecked(whyUnchecked(calls, rulings));
  }
  // A stand-in may have answered another call of the same batch, which only a call by itself can show.
  const goesAgainst = (made: MadeCall) => ['contradicts', 'stand-in'].includes(judge.rule(oracle, made));
  // For an exception, the other inputs are left ordinary, so that the condition is plainly the cause.
  const named = placesIn(conditionsOf(oracle), callee);
  const places = callee.places.map((_, at) => at).filter((at) => oracle.kind !== 'throws' || named.has(at));
  const starts = [against, suspect].flatMap((some) =>
    oracle.kind === 'throws'
      ? plainestFirst(some, calls)
      : some.toSorted((a, b) => sizeOfCall(a.call) - sizeOfCall(b.call)),
  );
  let isStandInsDoing = against.length === 0;
  for (const start of starts.slice(0, mostReplays)) {
    const witness = await log.replay((await log.shrink(start, places, goesAgainst)).call);
    if (witness && judge.rule(oracle, witness) === 'contradicts') {
      return { status: 'violated', witness, calls: starts.length + supporting.length };
    }
    isStandInsDoing ||= witness !== undefined && goesAgainst(witness);
  }
  return unchecked(
    isStandInsDoing
      ? 'The calls that went against it rested on stand-ins for objects, files or services.'
      : 'A call went against it, but not again when it was made by itself.',
  );
}

/** The first call has the ordinary value in every place. */
function plainestFirst(examples: MadeCall[], [ordinary]: MadeCall[]): MadeCall[] {
  const distanceOf = ({ call }: MadeCall) =>
    call.filter((input, at) => keyOf(input) !== keyOf(ordinary?.call[at])).length;
  const ranked = examples.map((made) => ({ made, distance: distanceOf(made), size: sizeOfCall(made.call) }));
  return ranked.sort((a, b) => a.distance - b.distance || a.size - b.size).map(({ made }) => made);
}

/** Names the first object that could not be made, even if null stands in its place. */
function lackAmong(drawn: (Input | null | undefined)[], callee: Callee): string | undefined {
  const isLacking = (at: number) => drawn[at] !== null && drawn[at]?.kind !== 'made';
  const at = callee.places.findIndex(({ type }, each) => type.kind === 'made' && isLacking(each));
  const wanted =
    at === 0 && hasReceiver(callee) ? 'an instance of its class' : `a value for ${callee.places[at]?.name}`;
  return at < 0 ? undefined : `No way was found to make ${wanted}.`;
}

const unchecked = (reason: string): Finding => ({ status: 'unchecked', reason });

/** The alternatives of a condition, each of which wants calls of its own. */
export const casesOf = (condition: Condition): Condition[] =>
  condition.node === 'or' ? condition.operands.flatMap(casesOf) : [condition];

/** Without the docs, whose examples and numbers say nothing of where the code's branches lie. */
function codeOf({ startLine, endLine, doc }: DocumentedFunction, path: string, text: string): string {
  const isDoc = (line: number) =>
    doc.some((part) => (part.inherited?.path ?? path) === path && part.startLine <= line && line <= part.endLine);
  return linesOf(text, startLine, endLine)
    .split('\n')
    .filter((_, at) => !isDoc(startLine + at))
    .join('\n');
}

async function recipesFor({ places }: Callee, caller: Caller): Promise<Map<string, Recipes>> {
  const found = new Map<string, Recipes>();
  const pending = places.flatMap(({ type }) => namesIn(type));
  for (const name of pending) {
    if (found.has(name) || found.size >= mostTypes) continue;
    const recipes = await caller.recipes(name);
    found.set(name, recipes);
    const needed = [...recipes.makers, ...recipes.steps].flatMap(({ parameters }) => parameters);
    pending.push(...needed.filter(({ optional }) => !optional).flatMap(({ type }) => namesIn(type)));
  }
  return found;
}

function namesIn(type: InputType): string[] {
  if (type.kind === 'made') return [type.name];
  if (type.kind === 'unknown') return [standInType];
  if (type.kind === 'union') return type.options.flatMap(namesIn);
  if (type.kind === 'mapping') return [type.key, type.value].flatMap(namesIn);
  return type.kind === 'sequence' ? namesIn(type.element) : [];
}
