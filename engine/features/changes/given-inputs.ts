import { describeWitness } from '../../experiments/checks/describe-witness';
import { endingOf } from '../../experiments/checks/differences';
import { type InputOutcome, tryInput } from '../../experiments/checks/try-input';
import { type Finding, isFailure, isFinding, type PairedRun, type Side } from '../../experiments/checks/version-pair';
import { ConditionGoals, type UndecidedPart } from '../../experiments/steering/conditions';
import type { Outline, Runner } from '../../languages/running';
import { wordsIn } from '../../languages/top-level';
import { NativeCodeProblem } from '../../process/containment';
import type { FunctionVerdict, TriedInput } from '../../reports/check';
import { type Comparison, type Evidence, sourcesOf } from './compare-function';
import { lastName } from './definition-keys';
import type { EditedFunction } from './find-edits';
import { counted, type Judgement, sentenceOn, verdictOn } from './verdicts';

type Ran = Extract<InputOutcome, { status: 'ran' }>;

/** What one given call showed of one function. */
export interface Given {
  tried: TriedInput;
  /** Present if it got into the function, and its run counts. */
  ran?: Ran;
}

/** A call is tried for the edited functions that it names. One that names none may reach any of them. */
export function inputsFor(each: EditedFunction, all: EditedFunction[], inputs: string[]): string[] {
  const names = (call: string, { old, new: now }: EditedFunction) =>
    [old, now].some((one) => wordsIn(call).includes(calledAs(one)));
  return inputs.filter((call) => names(call, each) || !all.some((other) => names(call, other)));
}

export const calledAs = (definition: EditedFunction['old']) =>
  /^(__init__|constructor)$/.test(lastName(definition))
    ? (definition.name.split('.').at(-2) ?? '')
    : lastName(definition);

export async function tryInputs(runner: Runner, comparison: Comparison, calls: string[]): Promise<Given[]> {
  const { workspace, edited, seed, construction, texts } = comparison;
  const words = texts.map((text) => new Set(wordsIn(text)));
  // What neither version spells out was added to make the call.
  const isShared = (name: string) => new Set(words.map((each) => each.has(name.split('.')[0] ?? name))).size === 1;
  const input = { workspace, sources: sourcesOf(comparison), seed, constructs: Boolean(construction), isShared };
  const given: Given[] = [];
  for (const call of calls) {
    const outcome = await tryInput(runner, { ...input, call: call.trim() }).catch((error: unknown): InputOutcome => {
      if (error instanceof NativeCodeProblem) return { status: 'not-run', detail: error.asClause };
      throw error;
    });
    given.push(
      outcome.status === 'ran'
        ? readRun(call, edited, outcome)
        : { tried: { call, outcome: 'not-run', reason: outcome.detail } },
    );
  }
  return given;
}

function readRun(call: string, edited: EditedFunction, ran: Ran): Given {
  const { pairedRun, doubt } = ran;
  const sides = { call, old: endingOf(pairedRun.old.observation), new: endingOf(pairedRun.new.observation) };
  if (doubt) return { tried: { ...sides, outcome: 'not-run', reason: doubt } };
  const hasEntered = ([0, 1] as const).some((side) => {
    const { startLine, endLine } = side === 0 ? edited.old : edited.new;
    const headers = new Set(ran.outlines[side].functions.map(({ statement }) => statement));
    const lines = doneIn(ran, side).flatMap((at) =>
      headers.has(at) ? [] : (ran.outlines[side].statements[at]?.line ?? []),
    );
    return lines.some((line) => startLine <= line && line <= endLine);
  });
  // A function of one expression has no statement but its own header.
  const isReached = hasEntered || (endsInCallOf(call, calledAs(edited.old)) && !isFailure(pairedRun.old.observation));
  if (!isReached) return { tried: { ...sides, outcome: 'not-reached', reason: 'it got into no edited function' } };
  const reason = pairedRun.difference && sentenceOn(pairedRun.difference);
  return { tried: { ...sides, outcome: reason ? 'differs' : 'same', function: edited.new.name, reason }, ran };
}

/** The statements that completed, and those that an exception came out of. */
function doneIn({ pairedRun, outlines }: Ran, side: Side): number[] {
  const { completed, exception, line } = trialOf(pairedRun, side).observation;
  const failed = (exception ? [line ?? 0, ...(exception.callingLines ?? [])] : []).map((at) =>
    outlines[side].statements.findLastIndex((each) => each.line <= at && at <= each.endLine),
  );
  return [...completed, ...failed];
}

const trialOf = (pairedRun: PairedRun, side: Side) => (side === 0 ? pairedRun.old : pairedRun.new);

/** Only then is what the function did seen in full, and not through whatever the code goes on to do with it. */
export function endsInCallOf(code: string, name: string): boolean {
  let rest = code.replace(/(['"`])(\\.|(?!\1).)*\1/gs, '').replace(/[;\s]+$/, '');
  while (/\([^()]*\)/.test(rest)) rest = rest.replace(/\([^()]*\)/g, '\0');
  const last = rest.split(/[;\n]/).at(-1) ?? '';
  return (
    /^\s*(await |new )*([\p{L}\p{N}_$]+\0?\.)*$/u.test(last.slice(0, -name.length - 1)) && last.endsWith(`${name}\0`)
  );
}

export const findingAmong = (given: Given[]): { call: string; finding: Finding; ran: Ran } | undefined =>
  given.flatMap(({ tried, ran }) =>
    ran && isFinding(ran.pairedRun) ? { call: tried.call, finding: ran.pairedRun, ran } : [],
  )[0];

/** A given call that differs is the witness. One that does not may have tried what the search could not. */
export function withGiven(edited: EditedFunction, evidence: Evidence, judgement: Judgement, given: Given[]): Judgement {
  if (given.length === 0) return judgement;
  const runs = judgement.runs + given.filter(({ ran }) => ran).length;
  const own = { ...judgement, runs, inputs: given.map(({ tried }) => tried) };
  const differing = findingAmong(given);
  if (differing) {
    const { call, finding, ran } = differing;
    const witness = { ...describeWitness(finding, []), call, isGiven: true };
    // A run that ends normally ends in the code that made the call, which is on no line of the file.
    for (const [side, { endLine }] of [[witness.old, edited.old] as const, [witness.new, edited.new] as const])
      if (side.outcome === 'returned' || (side.line ?? 0) > endLine) side.line = undefined;
    const reached = edited.lines[1].filter((line) => hasTried(ran, 1, line));
    const reachedLines = own.changedLines.filter((line) => own.reachedLines.includes(line) || reached.includes(line));
    const line = reached.find((each) => edited.new.startLine <= each && each <= edited.new.endLine);
    const reason = sentenceOn(witness.difference);
    return { ...own, verdict: 'changed', reason, witness, reachedLines, line: line ?? edited.new.steps[0]?.line };
  }
  const telling = given.flatMap(({ tried, ran }) =>
    ran && !isFailure(ran.pairedRun.old.observation) && endsInCallOf(tried.call, calledAs(edited.new)) ? ran : [],
  );
  if (judgement.verdict !== 'inconclusive' || evidence.kind !== 'ran' || evidence.witness || telling.length === 0)
    return own;
  // A doubt that the project's tests raised is none that more calls could settle.
  if (verdictOn(edited, evidence).verdict !== 'inconclusive') return own;
  const reachedOn = (side: Side) =>
    evidence.lines[side].filter(
      (line) => evidence.reachedLines[side].includes(line) || telling.some((ran) => hasTried(ran, side, line)),
    );
  const undecided = evidence.undecided.filter((part) => !telling.some((ran) => decides(ran, part)));
  const unobserved =
    evidence.unobserved ??
    telling.find(({ pairedRun }) => pairedRun.new.observation.unobserved)?.pairedRun.new.observation.unobserved;
  const reachedLines: [number[], number[]] = [reachedOn(0), reachedOn(1)];
  const joint = verdictOn(edited, { ...evidence, runs, reachedLines, undecided, unobserved, hasFitted: true });
  const howMany = counted(telling.length, 'given input');
  const reason = `likely preserved: no difference in the search, nor on ${howMany} that tried what it could not`;
  return { ...own, ...joint, reason: joint.verdict === 'preserved' ? reason : joint.reason };
}

function hasTried(ran: Ran, side: Side, line: number): boolean {
  const done = doneIn(ran, side);
  const own = statementsAt(ran.outlines[side], line);
  return own.length > 0 && own.every((index) => done.includes(index));
}

const statementsAt = ({ statements }: Outline, line: number) =>
  statements.flatMap((each, index) => (each.line === line ? index : []));

function decides({ pairedRun, outlines }: Ran, { side, line, text, value }: UndecidedPart): boolean {
  const own = statementsAt(outlines[side], line);
  const goals = new ConditionGoals(outlines, side === 0 ? [own, []] : [[], own], {
    isOneSided: () => false,
    isEdited: () => true,
  });
  const isOpenAfter = (ways: number[]) =>
    goals.undecided([new Set(ways), new Set(ways)]).some((each) => each.text === text && each.value === value);
  const other = trialOf(pairedRun, side === 0 ? 1 : 0).observation;
  return isOpenAfter([]) && !isOpenAfter(goals.waysIn(side, trialOf(pairedRun, side).observation, other));
}

const mostTelling: TriedInput['outcome'][] = ['differs', 'same', 'not-reached', 'not-run'];

/** What became of each call, over all the functions. */
export function gatherInputs(calls: string[], verdicts: FunctionVerdict[]): TriedInput[] {
  const all = verdicts.flatMap(({ inputs }) => inputs ?? []);
  return calls.map((call) => {
    const [best] = mostTelling.flatMap((outcome) =>
      all.filter((each) => each.call === call && each.outcome === outcome),
    );
    return best ?? { call, outcome: 'not-reached', reason: 'no edited function was run' };
  });
}
